#include "app/engine/store/sql/sql_history.h"

namespace belay {
namespace {

// Their removal is one commit.
constexpr qint64 mostAtOnce = 20;
constexpr auto unsettled = "('proposed', 'approved', 'executing', 'unknown')";

/// `select` gives numbers and ids, and takes the number after which to begin and the time before which they are due.
template<class Id>
std::vector<Id> dueAmong(store::Database& database, const std::string& select, qint64& after, std::optional<int> days,
                         Timestamp now)
{
    std::vector<Id> ids;
    if (!days)
        return ids;
    store::Statement row = database.prepare(select + " ORDER BY number LIMIT ?");
    for (row.bindAll(after, toIsoText(now - std::chrono::days(*days)), mostAtOnce); row.next();) {
        after = row.integer(0);
        ids.push_back({row.text(1)});
    }
    return ids;
}

} // namespace

Result<RetentionDue> SqlHistory::nextDue(RetentionRound& round)
{
    // A report that nobody has read is still in the inbox.
    const std::string sessions = std::string(R"sql(
        SELECT number, id FROM sessions WHERE number > ? AND live = 0 AND updated < ?
        AND NOT (channel <> '' AND json_extract(record, '$.firing.unread') IS TRUE)
        AND NOT EXISTS (SELECT 1 FROM events JOIN actions ON actions.id = events.action
                        WHERE session <> '' AND session = sessions.id AND actions.status IN )sql")
        + unsettled + ')';
    const std::string actions = std::string(R"sql(
        SELECT number, id FROM actions WHERE number > ? AND EXISTS (SELECT 1 FROM changes WHERE action = actions.id)
        AND (SELECT time FROM events WHERE action <> '' AND action = actions.id ORDER BY seq DESC LIMIT 1) < ?
        AND status NOT IN )sql")
        + unsettled;
    return m_database->attempt<RetentionDue>([&] {
        const Retention& kept = round.retention;
        return RetentionDue{
            kept, dueAmong<SessionId>(*m_database, sessions, round.lastSession, kept.transcriptDays, round.now),
            dueAmong<ActionId>(*m_database, actions, round.lastAction, kept.rowDays, round.now)};
    });
}

} // namespace belay
