#include "app/engine/store/sqlite/sqlite_store.h"

namespace belay {

void SqliteStore::erase(const SessionId& id)
{
    // The keys of its commands stay, so that one that is sent again does not take effect again.
    for (const char* sql : {
             "DELETE FROM message_parts WHERE message IN (SELECT seq FROM messages WHERE session = ?)",
             "DELETE FROM messages WHERE session = ?",
             "DELETE FROM memories WHERE json_extract(record, '$.session_id') = ?",
             "DELETE FROM agents WHERE id >= ?1 || '/' AND id < ?1 || '0' AND json_extract(record, '$.session_id') = "
             "?1",
             "DELETE FROM sessions WHERE id = ?",
             "UPDATE actions SET record = json_set(record, '$.action.reason', '', '$.reason_salt', '') "
             "WHERE id IN (SELECT action FROM events WHERE session <> '' AND session = ?)",
             "UPDATE replies SET command_digest = '', reply = 'null' "
             "WHERE ? IN (json_extract(reply, '$.id'), json_extract(reply, '$.session_id'))",
         })
        m_database.run(sql, id.text);
    m_database.run("INSERT INTO unswept VALUES (?)", id.text);
}

Result<> SqliteStore::sweep()
{
    const Result<> swept = m_database.attempt([this]() -> Result<> {
        if (m_database.integer("SELECT count(*) FROM unswept") == 0)
            return Done{};
        // `secure_delete` zeroes a row where it is, but not the copies that were left when pages were rebalanced.
        m_database.runScript("VACUUM");
        if (m_database.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0)
            return Error{ErrorCode::Storage, "A long read is using the store."};
        m_database.run("DELETE FROM unswept");
        return Done{};
    });
    if (swept)
        return Done{};
    return Error{ErrorCode::Storage,
                 "The session is deleted, but its text may stay in the store's files until the next deletion or "
                 "start. "
                     + swept.error().message};
}

} // namespace belay
