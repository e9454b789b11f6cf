#include "app/engine/store/sql/sql_audit.h"

#include "app/engine/store/event_chain.h"

namespace belay::store {
namespace {

constexpr auto contextOfRow = "(SELECT kept.record FROM row_contexts AS kept WHERE kept.action = changes.action "
                              "AND kept.change_set = changes.change_set AND kept.position = changes.position)";

StoredEvent storedEventIn(const Statement& row)
{
    return {row.integer(0), row.text(1), row.text(2),
            row.text(3),    row.text(4), row.text(5),
            row.text(6),    row.text(7), row.bytes(8).toByteArray(),
            row.text(9)};
}

} // namespace

Event eventIn(const Statement& row)
{
    return eventOf(storedEventIn(row));
}

std::string rowParts(bool withContext)
{
    return std::string("'[' || changes.record || ',' || coalesce(") + (withContext ? contextOfRow : "NULL")
        + ", 'null') || ']'";
}

SqlAudit::SqlAudit(Database& database) : m_database(database), m_hasContexts(database.hasTable("row_contexts"))
{
    if (!database.hasTable("removals"))
        return;
    for (Statement row = database.prepare("SELECT kind, subject FROM removals"); row.next();)
        m_removals.emplace(row.text(0), row.text(1));
}

void SqlAudit::eachEvent(const std::function<bool(const StoredEvent&)>& take)
{
    Statement row = m_database.stream(std::string("SELECT ") + eventColumns + " FROM events ORDER BY seq");
    while (row.next() && take(storedEventIn(row))) { }
}

void SqlAudit::eachAction(const std::function<bool(const StoredAction&)>& take)
{
    // An execution's rows may be written ahead of the commit that tells of them.
    Statement row =
        m_database.stream("SELECT id, status, record, (SELECT count(*) FROM changes WHERE action = id AND "
                          "(change_set = 'previewed' OR status <> 'executing')) FROM actions ORDER BY number");
    const auto count = [&] { return m_removals.contains({"rows", row.text(0)}) ? 0 : row.integer(3); };
    while (row.next() && take({row.text(0), row.text(1), row.bytes(2).toByteArray(), count()})) { }
}

void SqlAudit::eachEventOf(const QString& action, const std::function<void(const StoredEvent&)>& take)
{
    Statement row = m_database.prepare(std::string("SELECT ") + eventColumns
                                       + " FROM events WHERE action <> '' AND action = ? ORDER BY seq");
    row.bind(action);
    while (row.next())
        take(storedEventIn(row));
}

void SqlAudit::eachRowOf(const ActionId& action, ChangeSet set, const std::function<void(const StoredChange&)>& take)
{
    if (m_removals.contains({"rows", action.text}))
        return;
    const bool withContexts =
        m_hasContexts && !(set == ChangeSet::Previewed && m_removals.contains({"contexts", action.text}));
    Statement row =
        m_database.prepare(std::string("SELECT record, table_name, row_key, ") + (withContexts ? contextOfRow : "NULL")
                           + " FROM changes WHERE action = ? AND change_set = ? ORDER BY position");
    row.bindAll(action.text, nameOf(set));
    while (row.next())
        take({row.bytes(0).toByteArray(), row.bytes(1).toByteArray(), row.bytes(2).toByteArray(),
              row.bytes(3).toByteArray()});
}

std::optional<ActionRecord> SqlAudit::findAction(const ActionId& id)
{
    return m_database.find<ActionRecord>("SELECT record FROM actions WHERE id = ?", id.text);
}

ActionId SqlAudit::missingAction()
{
    Statement row = m_database.prepare("SELECT action FROM events WHERE action <> '' "
                                       "AND NOT EXISTS (SELECT 1 FROM actions WHERE id = events.action) LIMIT 1");
    return {row.next() ? row.text(0) : QString()};
}

bool SqlAudit::wasDeleted(const SessionId& id)
{
    Statement row =
        m_database.prepare("SELECT 1 FROM events WHERE session <> '' AND session = ? AND type = 'session_deleted'");
    row.bind(id.text);
    return row.next();
}

} // namespace belay::store
