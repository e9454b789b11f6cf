#include "app/programs/cli/text/card.h"

#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/call_diff.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/presentation/call_card.h"
#include "models/presentation/outlook.h"

namespace belay {
namespace {

Lines cardFacts(const Action& action, int width)
{
    Table table;
    const auto add = [&table, width](const QString& label, const QString& value) {
        constexpr int labelWidth = 14;
        Line title(label, Style::Muted);
        for (const Line& line : value.isEmpty() ? Lines() : paragraph(value, Style::Plain, {}, width - labelWidth))
            table.add({std::exchange(title, {}), line});
    };
    add("Source", action.source);
    const QString session = action.sessionId.isEmpty() ? QString() : " in " + action.sessionId.text;
    add("Requested by", action.requestedBy == action.proposedBy ? QString() : action.requestedBy);
    add("Proposed by", action.proposedBy + session + ", " + localTime(action.createdAt));
    add("Edited by", action.editedBy.join(", "));
    if (action.status == ActionStatus::Proposed)
        add("Expires", localTime(action.expiresAt));
    if (action.decidedAt() && !action.decidedBy().isEmpty())
        add("Decided by", action.decidedBy() + ", " + localTime(*action.decidedAt()));
    add("Replaces", action.replaces.text);
    add("Replaced by", action.replacedBy.text);
    add("Undoes", action.undoes.text);
    add("Undone by", action.undoneBy.text);
    add("Note", action.note);
    add("Ignores", action.ignored.join(", "));
    if (!traitsOf(action.kind).hasRows)
        return table.take();
    QStringList parameters;
    for (const auto& [name, value] : action.params.items())
        parameters << exactText(name) + " = " + toText(value);
    add("Parameters", parameters.join('\n'));
    return table.take();
}

Lines cardAssurances(const Action& action, int width)
{
    Lines lines;
    for (const CheckResult& check : action.checks)
        lines.push_back((check.passed ? Line("✓ ", Style::Success) : Line("✗ ", Style::Danger)) + check.name);
    for (const QString& remark : action.remarks)
        append(lines, paragraph(revealInvisible(remark), Style::Plain, Line("! ", Style::Attention), width));
    if (const QString undo = undoOutlook(action); !undo.isEmpty())
        append(lines,
               paragraph(revealInvisible(undo), action.whyIrreversible.isEmpty() ? Style::Muted : Style::Attention, {},
                         width));
    if (!isOpen(action.status))
        return lines;
    if (!traitsOf(action.kind).hasRows) {
        append(lines, paragraph(callGuarantee(action), Style::Muted, {}, width));
        return lines;
    }
    const bool isExact = action.guarantee == Guarantee::ExactlyOnce;
    append(lines,
           paragraph(isExact ? "Checked again when approved, then applied exactly once."
                             : "Checked again when approved, then sent at most once. Without receipts, a crash can "
                               "leave the outcome unknown.",
                     isExact ? Style::Muted : Style::Attention, {}, width));
    return lines;
}

Lines cardTally(const RowChanges& changes, int width)
{
    Lines lines;
    if (std::ssize(changes) > rowsAtAGlance) {
        for (const TableTally& table : tallyByTable(changes))
            append(lines, paragraph(tallyText(table), Style::Strong, {}, width));
    }
    return lines;
}

void printOverlap(Console& console, const Overlap& overlap)
{
    QStringList others;
    for (const ActionId& other : overlap.with)
        others << other.text;
    console.printLines(paragraph(QString("It shares %1 with %2. Whichever runs first may make the rest stale.")
                                     .arg(counted(overlap.rows, "row"), others.join(", ")),
                                 Style::Attention, {}, console.width()));
}

} // namespace

void findOverlaps(Invocation& invocation, const ActionId& id, std::function<void(std::vector<Overlap>)> next)
{
    queryAll(invocation.connection(), ListOverlaps{.action = id}, &invocation,
             [done = invocation.then(std::move(next))](const Result<std::vector<Overlap>>& overlaps) {
                 const bool isAgent = !overlaps && overlaps.error().code == ErrorCode::Forbidden;
                 done(isAgent ? std::vector<Overlap>() : overlaps);
             });
}

Diff renderCard(const Action& action, const RowChanges& changes, Detail detail, int width)
{
    const Line edge("│ ", Style::Muted);
    const int inner = width - edge.width();
    const bool isRows = traitsOf(action.kind).hasRows;
    const Diff diff =
        isRows ? renderDiff(changes, changesOf(action).set, detail) : renderCall(action, changes, detail, inner);

    Lines heading = action.description.isEmpty() ? Lines() : paragraph(action.description, Style::Plain, {}, inner);
    append(heading, cardFacts(action, inner));
    Lines reason;
    if (!action.reason.trimmed().isEmpty()) {
        reason.emplace_back(QString("The reason that %1 gives, which Belay has not checked:").arg(action.proposedBy),
                            Style::Muted);
        append(reason, paragraph(action.reason.trimmed(), Style::Plain, Line("  > ", Style::Muted), inner));
    }

    Lines lines{Line("┌ ", Style::Muted) + Line(action.action, Style::Strong) + "  " + action.id.text + "  "
                + statusOf(action)};
    append(lines, heading, edge);
    for (const Lines& section : {cardTally(changes, inner), diff.lines, cardAssurances(action, inner), reason}) {
        if (!section.empty())
            lines.emplace_back("│", Style::Muted);
        for (const Line& line : section)
            lines.push_back(line.isEmpty() ? Line("│", Style::Muted) : edge + line);
    }
    const char* label = !isRows ? "" : action.status == ActionStatus::Executed ? "Written: " : "Preview: ";
    const Line summary(label + action.summary);
    lines.push_back(Line("└ ", Style::Muted) + (isRows || width == 0 ? summary : summary.clipped(inner)));
    return {lines, diff.isPartial};
}

void printCard(Invocation& invocation, const Action& action, Detail detail, std::function<void(bool isPartial)> done)
{
    queryAll(
        invocation.connection(), changesOf(action), &invocation,
        invocation.then<RowChanges>([&invocation, action, detail, done = std::move(done)](const RowChanges& changes) {
            Console& console = invocation.console();
            const Diff card = renderCard(action, changes, detail, console.width());
            console.separate();
            console.printLines(card.lines);
            findOverlaps(invocation, action.id,
                         [&console, done, isPartial = card.isPartial](const std::vector<Overlap>& overlaps) {
                             for (const Overlap& overlap : overlaps)
                                 printOverlap(console, overlap);
                             done(isPartial);
                         });
        }));
}

void printHowToDecide(Invocation& invocation, const Action& action, bool isPartial)
{
    const ActionId& id = action.id;
    Table table;
    table.add({"To run it:", Line(invocation.commandLine("actions approve " + id.text), Style::Accent)});
    if (offersIgnoring(action)) {
        const QString command = invocation.commandLine("actions approve " + id.text + " --ignore card");
        table.add({"To run it whatever others do to " + action.changedByOthers.join(", ") + ':',
                   Line(command, Style::Accent) + Line(" (or, as an admin, always)", Style::Muted)});
    }
    table.add({"To refuse it:", Line(invocation.commandLine("actions reject " + id.text), Style::Accent)});
    if (isPartial)
        table.add({"To see all of it:", Line(invocation.commandLine("actions show " + id.text), Style::Accent)});
    Lines lines{Line(id.text + " waits for a decision.", Style::Attention) + " Nothing has been written."};
    append(lines, table.take(), "  ");
    invocation.console().printLines(lines);
}

QString outcomeText(const Invocation& invocation, const Action& action, bool isPaused)
{
    const auto command = [&invocation](const QString& verb, const ActionId& id) {
        return invocation.commandLine("actions " + verb + ' ' + id.text);
    };
    const auto said = [&action](const QString& state, const QString& next = {}) {
        const QString news = QString("%1 %2. %3").arg(action.id.text, state, sentence(action.note)).trimmed();
        return next.isEmpty() ? news : news + '\n' + next;
    };
    if (action.status == ActionStatus::Executed)
        return QString("Executed %1: %2.").arg(action.id.text, action.summary);
    if (action.status == ActionStatus::Rejected)
        return QString("Rejected %1. Nothing was written.").arg(action.id.text);
    if (action.phase == Phase::HandedOver)
        return QString("Approved %1. Its agent runs it, and reports the outcome.").arg(action.id.text);
    if (isHeld(action.phase) && isPaused)
        return said("is approved, but held",
                    "To go on: " + invocation.commandLine("sessions resume " + action.sessionId.text));
    if (isHeld(action.phase))
        return said("is approved, but held",
                    "Once that is put right, approve it again: " + command("approve", action.id));
    if (action.status == ActionStatus::Unknown) {
        return said("may or may not have run",
                    QString(traitsOf(action.kind).hasRows ? "Look at the data" : "Find out")
                        + ", then record it: " + command("resolve", action.id) + " --outcome executed|failed");
    }
    const QString state = action.status == ActionStatus::Failed ? "failed" : "is " + nameOf(action.status);
    if (action.replacedBy.isEmpty())
        return said(state);
    return said(state, QString("%1 replaces it: %2").arg(action.replacedBy.text, command("show", action.replacedBy)));
}

void printOutcome(Invocation& invocation, const Action& action)
{
    if (isHeld(action.phase))
        return;
    const Style style = action.status == ActionStatus::Executed || action.phase == Phase::HandedOver ? Style::Success
                                                                                                     : Style::Attention;
    invocation.console().printLines(paragraph(outcomeText(invocation, action), style));
}

} // namespace belay
