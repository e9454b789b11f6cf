#include "app/engine/store/sql/sql_history.h"
#include "models/base/names.h"

namespace belay {
namespace {

using store::Statement;

/// Adds up one session, or all of them.
class Analyst
{
public:
    Analyst(store::Database& database, SessionId session) : m_database(database), m_session(std::move(session)) { }

    Analytics run()
    {
        Analytics analytics{
            .agents = speeches("SELECT agent, '' AS earlier"),
            .successions = speeches("SELECT agent, lag(agent) OVER (PARTITION BY session ORDER BY seq) AS earlier"),
            .tools = tools(),
            .models = usageBy("json_extract(details, '$.model')", "count(*) DESC, 1"),
            .timeline = usageBy(m_session.isEmpty() ? "substr(time, 1, 10)"
                                                    : "CAST(json_extract(details, '$.turn') AS INTEGER)",
                                "1 DESC")};
        std::ranges::reverse(analytics.timeline);
        for (const UsageShare& model : analytics.models)
            analytics.usage += model.usage;
        countSessions(analytics);
        countDecisions(analytics);
        return analytics;
    }

private:
    /// The session's id is bound as ?1. The inequality lets the partial indexes serve.
    [[nodiscard]] std::string within(const std::string& column = "session") const
    {
        return m_session.isEmpty() ? " ?1 = '' " : ' ' + column + " <> '' AND " + column + " = ?1 ";
    }

    template<class Take>
    void forEach(const std::string& sql, const Take& take)
    {
        Statement row = m_database.prepare(sql);
        row.bind(m_session.text);
        while (row.next())
            take(row);
    }

    static std::string firstOnly() { return " LIMIT " + std::to_string(maxPageSize); }

    std::vector<SpeechCount> speeches(const std::string& select)
    {
        std::vector<SpeechCount> counts;
        forEach("SELECT agent, earlier, count(*) FROM (" + select
                    + " FROM messages WHERE tally <> '' AND tally = 'answer' AND" + within()
                    + ") AS answers WHERE earlier <> agent GROUP BY 1, 2 ORDER BY 3 DESC, 2, 1" + firstOnly(),
                [&](const Statement& row) {
                    counts.push_back({row.text(0), row.text(1), row.integer(2)});
                });
        return counts;
    }

    std::vector<ToolRecord> tools()
    {
        std::vector<ToolRecord> records;
        forEach("SELECT tool, count(*), count(*) FILTER (WHERE tally = 'success'), "
                "sum(CAST(json_extract(record, '$.duration_ms') AS INTEGER)) "
                "FROM messages WHERE tally <> '' AND tally <> 'answer' AND"
                    + within() + "GROUP BY 1 ORDER BY 2 DESC, 1" + firstOnly(),
                [&](const Statement& row) {
                    records.push_back({row.text(0), row.integer(1), row.integer(2), Milliseconds(row.integer(3))});
                });
        return records;
    }

    std::vector<UsageShare> usageBy(const std::string& group, const std::string& order)
    {
        const std::array<std::string, 7> keys{
            "input_tokens",    "output_tokens", "cache_read_tokens", "cache_write_tokens", "model_calls",
            "uncounted_calls", "cost"};
        std::string sums;
        for (const std::string& key : keys) {
            const std::string value = "CAST(json_extract(details, '$.usage." + key + "') AS NUMERIC)";
            // A cost is known only if that of every call is.
            sums += key == "cost"
                ? QString(", CASE count(%1) WHEN count(*) THEN sum(%1) END").arg(value.c_str()).toStdString()
                : ", sum(" + value + ')';
        }
        std::vector<UsageShare> shares;
        forEach("SELECT " + group + sums + " FROM events WHERE type = 'model_replied' AND" + within()
                    + "GROUP BY 1 ORDER BY " + order + firstOnly(),
                [&](const Statement& row) {
                    Json usage = Json::object();
                    for (int column = 1; const std::string& key : keys) {
                        usage[key] = row.bytes(column).isEmpty() ? Json() : row.json(column);
                        ++column;
                    }
                    shares.push_back({row.text(0), store::decodedRecord<Usage>(usage)});
                });
        return shares;
    }

    void countSessions(Analytics& analytics)
    {
        forEach("SELECT count(*), count(*) FILTER (WHERE status IN ('completed', 'failed', 'stopped')), "
                "count(*) FILTER (WHERE status = 'completed'), sum(turns) FROM sessions WHERE"
                    + within("id"),
                [&](const Statement& row) {
                    analytics.sessions = row.integer(0);
                    analytics.endedSessions = row.integer(1);
                    analytics.completedSessions = row.integer(2);
                    analytics.turns = row.integer(3);
                });
    }

    void countDecisions(Analytics& analytics)
    {
        std::vector<Milliseconds> waits;
        forEach("SELECT events.type, actions.record FROM events JOIN actions ON actions.id = events.action "
                "WHERE events.type IN ('action_approved', 'action_rejected') AND"
                    + within("events.session"),
                [&](const Statement& row) {
                    const bool approved = row.text(0) == nameOf(EventType::ActionApproved);
                    ++(approved ? analytics.approved : analytics.rejected);
                    const Action action = row.record<ActionRecord>(1).action;
                    if (approved && action.decidedAt() && !action.decidedBy().startsWith(ruleActor({})))
                        waits.push_back(*action.decidedAt() - action.createdAt);
                });
        std::ranges::sort(waits);
        if (!waits.empty())
            analytics.timeToApproval = (waits[(waits.size() - 1) / 2] + waits[waits.size() / 2]) / 2;
    }

    store::Database& m_database;
    SessionId m_session;
};

} // namespace

Result<Analytics> SqlHistory::page(const GetAnalytics& query)
{
    const Result<Session> named = query.session.isEmpty() ? Session{} : session(query.session);
    if (!named)
        return named.error();
    return m_database->attempt<Analytics>([&] {
        Analytics analytics = Analyst(*m_database, query.session).run();
        analytics.title = named->title;
        return analytics;
    });
}

} // namespace belay
