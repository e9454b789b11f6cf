#include "app/programs/cli/text/session_facts.h"

#include "app/programs/cli/game.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/enum_names.h"
#include "models/base/text.h"

#include <QLocale>

namespace belay {
namespace {

QString usageText(const Session& session)
{
    const Usage& usage = session.usage;
    QString text = counted(usage.modelCalls, "model call");
    if (session.offline && usage.inputTokens == 0)
        return text;
    if (usage.uncountedCalls > 0 && usage.uncountedCalls == usage.modelCalls)
        return text + ", tokens unknown";
    text += QString(", %1 (%2), %3")
                .arg(counted(usage.inputTokens, "input token"), counted(usage.cacheReadTokens, "cached token"),
                     counted(usage.outputTokens, "output token"));
    if (usage.uncountedCalls > 0)
        text += "; unknown for " + counted(usage.uncountedCalls, "call");
    return text;
}

Line stateOf(const Member& member)
{
    constexpr std::array styles{Style::Accent,    Style::Attention, Style::Accent, Style::Muted,
                                Style::Attention, Style::Success,   Style::Danger};
    if (member.stopped)
        return {"stopped", Style::Muted};
    return {nameOf(member.state), styles.at(static_cast<std::size_t>(member.state))};
}

void addMembers(Table& table, const Session& session, const QString& parent, int depth)
{
    for (const Member& member : session.members) {
        if (member.parent != parent)
            continue;
        QStringList notes{member.model == session.model ? QString() : member.model, member.tool,
                          member.queued > 0 ? QString("%1 queued").arg(member.queued) : QString()};
        table.add({blanks(2 * depth) + member.name, stateOf(member), Line(joinPresent(notes, ", "), Style::Muted)});
        addMembers(table, session, member.name, depth + 1);
    }
}

QString crewText(const Session& session, const Crew& crew)
{
    if (crew.external)
        return "runs elsewhere";
    const qsizetype size = session.agents.size();
    return QString("round %1 of %2").arg((crew.speeches + size - 1) / size).arg(crew.rounds);
}

} // namespace

QString costText(const Usage& usage)
{
    if (!usage.cost)
        return "unknown";
    if (*usage.cost > 0 && *usage.cost < 0.0001)
        return "<0.0001";
    return *usage.cost == 0 ? "0" : QString::number(*usage.cost, 'f', *usage.cost < 1 ? 4 : 2);
}

QString tokensText(const Session& session)
{
    const Usage& usage = session.usage;
    if (usage.uncountedCalls > 0)
        return session.offline ? "0" : "unknown";
    return withCommas(usage.inputTokens + usage.outputTokens);
}

QString budgetText(const Budget& budget)
{
    QStringList parts;
    if (budget.tokens)
        parts << counted(*budget.tokens, "token");
    if (budget.cost)
        parts << "a cost of " + QString::number(*budget.cost, 'f', QLocale::FloatingPointShortest);
    if (budget.modelCalls)
        parts << counted(*budget.modelCalls, "model call");
    if (budget.rows)
        parts << counted(*budget.rows, "changed row");
    return parts.isEmpty() ? "none" : parts.join(", ");
}

Line deliveryOf(const Message& message)
{
    if (isQueued(message))
        return {"queued", Style::Attention};
    return {QString("delivered at turn %1").arg(message.turn), Style::Success};
}

Lines sessionFacts(const Session& session)
{
    Table table;
    const auto add = [&table](const char* label, const Line& value) { table.add({Line(label, Style::Muted), value}); };
    add("Session", Line(session.id.text, Style::Strong));
    add("Status", statusOf(session) + (session.statusReason.isEmpty() ? "" : ": " + session.statusReason));
    Table members;
    addMembers(members, session, {}, 0);
    const char* label = session.members.size() == 1 ? "Agent" : "Agents";
    for (const Line& line : members.take())
        add(std::exchange(label, ""), line);
    if (session.crew)
        add("Crew", crewText(session, *session.crew));
    if (const std::optional game = gameFact(session))
        add(game->label, game->text);
    if (!session.model.isEmpty())
        add("Model", session.offline ? offlineLabel : session.model);
    add("Usage", usageText(session));
    add("Cost", costText(session.usage));
    if (session.changedRows > 0)
        add("Changed", counted(session.changedRows, "row"));
    add("Budget", budgetText(session.budget));
    for (const ActionId& id : session.pendingActions)
        add("Waits for", Line(id.text, Style::Attention));
    for (const Question& question : session.questions) {
        const QString options = question.options.isEmpty() ? QString() : " (" + question.options.join(" | ") + ')';
        add("Question",
            Line(QString("%1, from %2: ").arg(QString::number(question.number), question.agent), Style::Attention)
                + question.text.simplified() + options);
    }
    return table.take();
}

} // namespace belay
