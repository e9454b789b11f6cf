#include "app/engine/store/sql/sql_store.h"

#include "app/engine/rules/discussion.h"

namespace belay {

void SqlStore::erase(const SessionId& id)
{
    // The keys of its commands stay, so that one that is sent again does not take effect again.
    for (const char* sql : {
             "DELETE FROM message_parts WHERE message IN (SELECT seq FROM messages WHERE session = ?)",
             "DELETE FROM messages WHERE session = ?",
             "DELETE FROM memories WHERE json_extract(record, '$.session_id') = ?",
             "DELETE FROM agents WHERE id >= ?1 || '/' AND id < ?1 || '0' AND json_extract(record, '$.session_id') = "
             "?1",
             "DELETE FROM sessions WHERE id = ?",
             "UPDATE replies SET command_digest = '', reply = 'null' "
             "WHERE ? IN (json_extract(reply, '$.id'), json_extract(reply, '$.session_id'))",
         })
        m_database->run(sql, id.text);

    QStringList cards;
    {
        store::Statement row =
            m_database->prepare("SELECT DISTINCT action FROM events WHERE session <> '' AND session = ?");
        for (row.bind(id.text); row.next();)
            cards << row.text(0);
    }
    for (const QString& card : cards) {
        std::optional<ActionRecord> record;
        {
            store::Statement row = m_database->prepare("SELECT record FROM actions WHERE id = ?");
            row.bind(card);
            if (!row.next())
                continue;
            record = row.record<ActionRecord>(0);
        }
        rules::eraseWords(*record);
        m_database->run("UPDATE actions SET record = ? WHERE id = ?", store::stored(*record), card);
    }
    m_database->run("INSERT INTO unswept VALUES (?)", id.text);
}

} // namespace belay
