#include "models/items/wording.h"

#include "models/base/text.h"
#include "models/records/action_title.h"

#include <QDateTime>
#include <QHash>
#include <QLocale>

namespace belay {
namespace {

QString localTime(Timestamp time, const char* todayFormat, const QString& otherFormat)
{
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
    const QDate today = QDate::currentDate();
    if (local.date() == today)
        return local.toString(todayFormat);
    return QLocale().toString(local, local.date().year() == today.year() ? otherFormat : "yyyy " + otherFormat);
}

} // namespace

bool needsOperator(const Session& session)
{
    if (session.guest)
        return std::ranges::any_of(session.members, &Member::needsPerson);
    if (session.status != SessionStatus::Running)
        return false;
    const bool runsElsewhere = session.crew && session.crew->external;
    return !session.pendingActions.empty() || !session.questions.empty() || (!session.working && !runsElsewhere);
}

QString Wording::title(const Session& session)
{
    return session.title.isEmpty() ? tr("Untitled session") : line(session.title);
}

QString Wording::status(const Session& session)
{
    switch (session.status) {
    case SessionStatus::Idle:
        return tr("Idle");
    case SessionStatus::Running:
        if (needsOperator(session))
            return tr("Needs you");
        return session.working ? tr("Working") : tr("Runs elsewhere");
    case SessionStatus::Paused:
        return session.overBudget ? tr("Over budget") : tr("Paused");
    case SessionStatus::Completed:
        return tr("Done");
    case SessionStatus::Failed:
        return tr("Failed");
    case SessionStatus::Stopped:
        return tr("Stopped");
    }
    return {};
}

QString Wording::severity(Severity severity)
{
    const std::array words{tr("Info"), tr("Success"), tr("Attention"), tr("Danger")};
    return words.at(static_cast<std::size_t>(severity));
}

QString Wording::tokens(const Usage& usage)
{
    const QString count = withCommas(usage.inputTokens + usage.outputTokens);
    if (usage.uncountedCalls == 0)
        return tr("%1 tokens").arg(count);
    return usage.uncountedCalls < usage.modelCalls ? tr("at least %1 tokens").arg(count) : tr("tokens unknown");
}

QString Wording::tool(const QString& name)
{
    static const QHash<QString, const char*> deeds{{"describe_ontology", QT_TR_NOOP("Read the schema")},
                                                   {"list_actions", QT_TR_NOOP("List the actions")},
                                                   {"query_objects", QT_TR_NOOP("Look up rows")},
                                                   {"get_object", QT_TR_NOOP("Read a row")},
                                                   {"find", QT_TR_NOOP("Find by name")},
                                                   {"run_sql", QT_TR_NOOP("Run a query")},
                                                   {"propose_action", QT_TR_NOOP("Propose")},
                                                   {"withdraw_action", QT_TR_NOOP("Withdraw")},
                                                   {"call_tower", QT_TR_NOOP("Call the tower")},
                                                   {"spawn_agent", QT_TR_NOOP("Start a subagent")},
                                                   {"publish_dashboard", QT_TR_NOOP("Publish a dashboard")},
                                                   {"edit_rows", QT_TR_NOOP("SQL edits")}};
    if (!deeds.contains(name) && name.startsWith("propose_") && !name.contains("__"))
        return line(nameInWords(name));
    return deeds.contains(name) ? tr(deeds[name]) : line(name);
}

QString Wording::arguments(const ToolCall& call)
{
    const auto given = [&call](const char* name) { return stringIn(member(call.arguments, name)); };
    if (call.name == "propose_action")
        return line(given("title").isEmpty() ? nameInWords(given("action")) : given("title"));
    if (call.name == "publish_dashboard")
        return line(stringIn(member(member(call.arguments, "spec"), "title")));
    if (call.name == "query_objects" || call.name == "get_object")
        return line(given("type"));
    return call.name == "run_sql" ? line(given("sql")) : members(call.arguments);
}

QString Wording::line(const QString& text)
{
    constexpr qsizetype longestLine = 400;
    return revealInvisible(shortened(text, longestLine).simplified());
}

QString Wording::members(const Json& object)
{
    QStringList parts;
    for (const auto& [name, value] : object.items())
        parts << exactText(name) + ": " + (value.is_string() ? stringIn(value) : toText(value));
    return line(parts.join(", "));
}

QString Wording::count(qint64 value, const QString& one, const QString& many)
{
    return (value == 1 ? one : many).arg(withCommas(value));
}

QString Wording::moment(Timestamp time)
{
    return localTime(time, "HH:mm", "MMM d, HH:mm");
}

QString Wording::exactMoment(Timestamp time)
{
    return localTime(time, "HH:mm:ss", "MMM d, HH:mm:ss");
}

QString Wording::duration(Milliseconds length)
{
    using namespace std::chrono_literals;
    if (length < 1s)
        return tr("%1 ms").arg(length.count());
    if (length < 2min)
        return tr("%1 s").arg(length / 1s);
    return length < 2h ? tr("%1 min").arg(length / 1min) : tr("%1 h").arg(length / 1h);
}

} // namespace belay
