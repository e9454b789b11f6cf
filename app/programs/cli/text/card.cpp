#include "app/programs/cli/text/card.h"

#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/call_diff.h"
#include "app/programs/cli/text/card_review.h"
#include "app/programs/cli/text/discussion_text.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/discussion_wording.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/sql_layout.h"
#include "models/presentation/team_wording.h"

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
    add("Edited by",
        QStringList(QStringList{action.editedBy.join(", ")} + DiscussionWording::edits(action)).join('\n'));
    if (action.status == ActionStatus::Proposed)
        add("Expires", localTime(action.expiresAt));
    if (action.decidedAt() && !action.decidedBy().isEmpty())
        add("Decided by", action.decidedBy() + ", " + localTime(*action.decidedAt()));
    add("Approved by",
        action.approvals.size() > 1 && action.status != ActionStatus::Proposed ? TeamWording::approvers(action)
                                                                               : QString());
    add("Replaces", action.replaces.text);
    add("Replaced by", action.replacedBy.text);
    add("Undoes", action.undoes.text);
    add("Undone by", action.undoneBy.text);
    add("Note", action.note);
    add("Left out", action.leftOut > 0 ? counted(action.leftOut, "row") + ". It writes only the values below." : "");
    if (!traitsOf(action.kind).hasRows || !sqlOf(action).isEmpty())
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
    for (const QString& remark : CardWording::remarks(action))
        append(lines, paragraph(remark, Style::Plain, Line("! ", Style::Attention), width));
    for (const CardNote& note : TeamWording::lines(action))
        append(lines,
               paragraph(note.text, note.severity == Severity::Danger ? Style::Danger : Style::Strong, {}, width));
    const CardNote promise = isOpen(action.status) ? CardWording::guarantee(action) : CardNote();
    for (const CardNote& note : {CardWording::undoOutlook(action), promise}) {
        const Style style = note.severity == Severity::Attention ? Style::Attention : Style::Muted;
        if (!note.text.isEmpty())
            append(lines, paragraph(note.text, style, {}, width));
    }
    return lines;
}

Lines cardTitle(const Action& action, int width)
{
    Lines lines = paragraph(cardTitle(action), Style::Strong, {}, width);
    if (const QString caption = DiscussionWording::titleCaption(action); !caption.isEmpty())
        append(lines, paragraph(caption, Style::Muted, {}, width));
    if (const QString request = DiscussionWording::request(action); !request.isEmpty())
        append(lines, paragraph(request, Style::Plain, {}, width));
    return lines;
}

Lines cardDiscussion(const Action& action, int width)
{
    Lines lines = commentLines(action.comments, width);
    if (awaitsAnswer(action))
        lines.emplace_back(DiscussionWording::pending(action), Style::Attention);
    return lines;
}

/// In a conversation the reads have just gone by, so only the whole card lists them.
void printReadings(Invocation& invocation, const Action& action, Detail detail, const std::function<void()>& done)
{
    if (detail != Detail::Full || action.sessionId.isEmpty())
        return done();
    const auto print = [&invocation, action, done](const Result<Trace>& trace) {
        if (!trace && trace.error().code != ErrorCode::Forbidden)
            return invocation.fail(trace.error());
        Console& console = invocation.console();
        if (trace)
            console.printLines(readingsInBrief(invocation, action.id, *trace, console.width()));
        if (trace && action.status == ActionStatus::Rejected)
            console.printLines(keptNoteLines(invocation, trace->kept));
        done();
    };
    invocation.connection().query(TraceAction{action.id}, &invocation, print);
}

void printOverlap(Console& console, const Overlap& overlap)
{
    QStringList others;
    for (const ActionId& other : overlap.with)
        others << other.text;
    console.printLines(paragraph(CardWording::overlap(overlap.rows, others), Style::Attention, {}, console.width()));
}

/// What the operator decides on: the action, its rows, its checks, the guarantee and the proposer's reason.
Diff renderCard(const Action& action, const CardRows& card, Detail detail, int width)
{
    const Line edge("│ ", Style::Muted);
    const int inner = width - edge.width();
    const bool isRows = traitsOf(action.kind).hasRows;
    const Diff diff = isRows ? renderDiff(card.rows, changesOf(action).set, detail, card.unread)
                             : renderCall(action, card.rows, detail, inner);
    const Diff sql = renderSql(action, detail);

    Lines heading = cardTitle(action, inner);
    if (!action.description.isEmpty())
        append(heading, paragraph(action.description, Style::Plain, {}, inner));
    append(heading, cardFacts(action, inner));
    Lines reason;
    if (!action.reason.trimmed().isEmpty()) {
        reason.emplace_back(CardWording::reasonCaption(action) + ':', Style::Muted);
        append(reason, paragraph(action.reason.trimmed(), Style::Plain, Line("  > ", Style::Muted), inner));
    }

    Lines lines{Line("┌ ", Style::Muted) + Line(action.action, Style::Strong) + "  " + action.id.text + "  "
                + statusOf(action)};
    append(lines, renderConcerns(action, inner), edge);
    append(lines, heading, edge);
    for (const Lines& section : {renderPatterns(action, card.tally, inner), diff.lines, sql.lines,
                                 cardAssurances(action, inner), reason, cardDiscussion(action, inner)}) {
        if (!section.empty())
            lines.emplace_back("│", Style::Muted);
        for (const Line& line : section)
            lines.push_back(line.isEmpty() ? Line("│", Style::Muted) : edge + line);
    }
    const Line summary(isRows ? CardWording::summary(action) : action.summary);
    lines.push_back(Line("└ ", Style::Muted) + (isRows || width == 0 ? summary : summary.clipped(inner)));
    return {lines, diff.isPartial || sql.isPartial};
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

void printCard(Invocation& invocation, const Action& action, Detail detail, std::function<void(bool isPartial)> done)
{
    readCardRows(invocation, action, detail,
                 [&invocation, action, detail, done = std::move(done)](const CardRows& rows) {
                     Console& console = invocation.console();
                     const Diff card = renderCard(action, rows, detail, console.width());
                     console.separate();
                     console.printLines(card.lines);
                     findOverlaps(invocation, action.id,
                                  [&invocation, &console, action, detail, done,
                                   isPartial = card.isPartial](const std::vector<Overlap>& overlaps) {
                                      for (const Overlap& overlap : overlaps)
                                          printOverlap(console, overlap);
                                      printReadings(invocation, action, detail, [done, isPartial] { done(isPartial); });
                                  });
                 });
}

void printHowToDecide(Invocation& invocation, const Action& action, bool isPartial)
{
    const ActionId& id = action.id;
    Table table;
    const Line approval(invocation.commandLine("actions approve " + id.text), Style::Accent);
    // Without needs, whoever may not decide can pass the command on to any operator.
    const bool canBeApproved = action.needs.empty() || isMine(action);
    if (canBeApproved && ReviewWording::needsCare(action))
        table.add({Line("▲ " + ReviewWording::approval(action) + ':', Style::Danger), approval});
    else if (canBeApproved)
        table.add({action.needs.empty() ? "To run it:" : "To approve it:", approval});
    else if (clientMay(action, CardChoice::BreakGlass))
        table.add({"In an emergency:", approval + Line(" --break-glass", Style::Accent) + " REASON"});
    if (putsForward(action, CardChoice::IgnoreCard)) {
        const QString command = invocation.commandLine("actions approve " + id.text + " --ignore card");
        table.add({"To run it whatever others do to " + action.changedByOthers.join(", ") + ':',
                   Line(command, Style::Accent) + Line(" (or, as an admin, always)", Style::Muted)});
    }
    if (action.needs.empty() || clientMay(action, CardChoice::Reject))
        table.add({"To refuse it:", Line(invocation.commandLine("actions reject " + id.text), Style::Accent)});
    if (isOpenTo(action, CardChoice::Exclude) && ReviewWording::needsCare(action)) {
        table.add({"To leave rows out:",
                   Line(invocation.commandLine("actions edit " + id.text + " --exclude JSON"), Style::Accent)});
    }
    if (clientMay(action, CardChoice::Ask))
        table.add({"To ask about it:",
                   Line(invocation.commandLine("actions comment " + id.text + " --ask") + " QUESTION", Style::Accent)});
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
    QString next;
    if (isHeld(action.phase) && isPaused) {
        next = "To go on: " + invocation.commandLine("sessions resume " + action.sessionId.text);
    } else if (isHeld(action.phase)) {
        next = "Once that is put right, approve it again: " + command("approve", action.id);
    } else if (isOpenTo(action, CardChoice::Resolve)) {
        next = QString(traitsOf(action.kind).hasRows ? "Look at the data" : "Find out")
            + ", then record it: " + command("resolve", action.id) + " --outcome executed|failed";
    } else if (!action.replacedBy.isEmpty() && action.status != ActionStatus::Executed) {
        next = QString("%1 replaces it: %2").arg(action.replacedBy.text, command("show", action.replacedBy));
    }
    return QString(CardWording::news(action) + '\n' + next).trimmed();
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
