#include "app/engine/store/sql/sql_history.h"

#include <limits>

namespace belay {
namespace {

/// Takes the channel as ?1. The inequality lets the partial index serve.
std::string inChannel(const QString& channel)
{
    return channel.isEmpty() ? "?1 = ''" : "channel <> '' AND channel = ?1";
}

std::vector<ToolTally> toolTallies(store::Database& database, const QString& channel)
{
    const std::string whose = channel.isEmpty()
        ? inChannel(channel)
        : "session IN (SELECT id FROM sessions WHERE " + inChannel(channel) + ")";
    store::Statement row = database.prepare("SELECT tool, count(*), count(*) FILTER (WHERE tally = 'success') "
                                            "FROM messages WHERE tally <> '' AND tally <> 'answer' AND "
                                            + whose + " GROUP BY tool ORDER BY 2 DESC, tool LIMIT ?2");
    row.bindAll(channel, qint64{maxPageSize});
    std::vector<ToolTally> tools;
    while (row.next())
        tools.push_back({row.text(0), row.integer(1), row.integer(2)});
    return tools;
}

} // namespace

Result<Statistics> SqlHistory::page(const GetStatistics& query)
{
    return m_database->attempt<Statistics>([&] {
        store::Statement row = m_database->prepare("SELECT count(*), count(*) FILTER (WHERE status = 'completed'), "
                                                   "coalesce(sum(turns), 0) FROM sessions WHERE "
                                                   + inChannel(query.channel));
        row.bind(query.channel);
        row.next();
        return Statistics{row.integer(0), row.integer(1), row.integer(2), toolTallies(*m_database, query.channel)};
    });
}

Result<Page<SessionTally>> SqlHistory::page(const ListTallies& query)
{
    return m_database->attempt<Page<SessionTally>>([&] {
        store::Statement row = m_database->prepare(
            "SELECT record, (SELECT count(*) FROM messages WHERE session = sessions.id AND tally <> '' AND tally = "
            "'answer') FROM sessions WHERE "
            + inChannel(query.channel) + " AND number < ?2 ORDER BY number DESC LIMIT ?3");
        row.bindAll(query.channel, query.after.value_or(std::numeric_limits<qint64>::max()), qint64{maxPageSize} + 1);
        Page<SessionTally> page;
        for (qint64 last = 0; row.next();) {
            if (std::ssize(page.items) == maxPageSize) {
                page.next = last;
                break;
            }
            const auto session = row.record<Session>(0);
            last = session.number;
            page.items.push_back(
                {session.id, session.status, session.currentTurn, row.integer(1), session.createdAt, session.endedAt});
        }
        return page;
    });
}

} // namespace belay
