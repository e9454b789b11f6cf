#include "app/engine/store/sql/removals.h"

#include "app/engine/rules/discussion.h"
#include "models/base/limits.h"

namespace belay::store {
namespace {

// A slice is measured in the bytes that it overwrites, since the disk's sync takes most of its time.
constexpr qint64 sliceBytes = 256 * kibibyte;
constexpr qint64 costOfRow = kibibyte;
constexpr qint64 costOfCard = 16 * kibibyte;
constexpr qint64 keysInSlice = 4096;

/// More than any slice takes, so a list that ends within one is whole.
std::string oneSlice()
{
    return " LIMIT " + std::to_string(sliceBytes / costOfRow + 1);
}

/// The rows of a table that belong to one subject, which is bound as ?1.
struct Belongings
{
    std::string table;
    std::string condition;
    std::string key; ///< An integer that an index has in order after `condition`.
    std::string size = "length(record)";
    std::string removal = "DELETE FROM " + table;
};

Belongings storedReplies()
{
    // The keys of its commands stay, so that one that is sent again does not take effect again.
    return {"replies", "coalesce(json_extract(reply, '$.id'), json_extract(reply, '$.session_id')) = ?1", "time",
            "length(reply)", "UPDATE replies SET command_digest = '', reply = 'null'"};
}

Belongings rowsIn(const char* table, ChangeSet set)
{
    return {table, "action = ?1 AND change_set = '" + nameOf(set).toStdString() + "'", "position"};
}

/// Each function says whether it has finished, and if not, the slice is used up.
class Slice
{
public:
    explicit Slice(Database& database) : m_database(database) { }

    bool carryOut(const QString& kind, const QString& subject)
    {
        const bool isDone = m_left > 0
            && (kind == "session"    ? removeSession(subject)
                    : kind == "rows" ? removeRows(subject)
                    : kind == "keys" ? removeOpenKeys(subject)
                                     : remove(rowsIn("row_contexts", ChangeSet::Previewed), subject));
        if (isDone)
            m_database.run("DELETE FROM removals WHERE kind = ? AND subject = ?", kind, subject);
        m_left -= costOfRow;
        return isDone;
    }

    bool removeSet(const QString& action, ChangeSet set)
    {
        return remove(rowsIn("row_contexts", set), action) && remove(rowsIn("changes", set), action);
    }

    bool removeOpenKeys(const QString& action)
    {
        const qint64 found = m_database.integer(
            "SELECT count(*) FROM (SELECT 1 FROM open_keys WHERE action = ? LIMIT ?) AS due", action, keysInSlice);
        m_database.run("DELETE FROM open_keys WHERE action = ?1 AND row IN "
                       "(SELECT row FROM open_keys WHERE action = ?1 ORDER BY row LIMIT ?2)",
                       action, keysInSlice);
        m_left -= found * (sliceBytes / keysInSlice);
        return found < keysInSlice;
    }

private:
    bool remove(const Belongings& rows, const auto& subject)
    {
        std::optional<qint64> last;
        bool isWhole = true;
        {
            Statement row = m_database.stream("SELECT " + rows.key + ", " + rows.size + " FROM " + rows.table
                                              + " WHERE " + rows.condition + " ORDER BY 1" + oneSlice());
            for (row.bind(subject); isWhole && row.next();) {
                isWhole = m_left > 0;
                if (isWhole) {
                    last = row.integer(0);
                    m_left -= costOfRow + row.integer(1);
                }
            }
        }
        if (last)
            m_database.run(rows.removal + " WHERE " + rows.condition + " AND " + rows.key + " <= ?2", subject, *last);
        return isWhole;
    }

    bool removeRows(const QString& action)
    {
        return removeSet(action, ChangeSet::Previewed) && removeSet(action, ChangeSet::Written);
    }

    bool removeSession(const QString& id)
    {
        return eraseWordsOnCards(id) && remove({"memories", "json_extract(record, '$.session_id') = ?1", "number"}, id)
            && remove(storedReplies(), id) && removeNextLongTexts(id)
            && remove({"messages", "session = ?1", "seq", "length(record) + length(provider_data)"}, id);
    }

    /// Of the messages that this slice could go on to remove.
    bool removeNextLongTexts(const QString& session)
    {
        std::vector<qint64> messages;
        {
            Statement row = m_database.prepare(
                "SELECT seq FROM (SELECT seq FROM messages WHERE session = ? ORDER BY seq" + oneSlice()
                + ") AS due WHERE EXISTS (SELECT 1 FROM message_parts WHERE message = seq)");
            for (row.bind(session); row.next();)
                messages.push_back(row.integer(0));
        }
        return std::ranges::all_of(messages, [this](qint64 seq) {
            return remove({"message_parts", "message = ?1", "part", "length(text)"}, seq);
        });
    }

    bool eraseWordsOnCards(const QString& session)
    {
        std::map<qint64, QString> cardsByEvent; // Empty for an event that proposes none.
        {
            Statement row = m_database.prepare(
                "SELECT seq, CASE type WHEN 'action_proposed' THEN action END FROM events WHERE session <> '' AND "
                "session = ?1 AND seq > (SELECT progress FROM removals WHERE kind = 'session' AND subject = ?1) "
                "ORDER BY seq"
                + oneSlice());
            for (row.bind(session); row.next();)
                cardsByEvent[row.integer(0)] = row.text(1);
        }
        auto next = cardsByEvent.begin();
        for (; next != cardsByEvent.end() && m_left > 0; ++next) {
            const QString& card = next->second;
            if (!card.isEmpty() && !eraseWordsOn(card))
                break;
            m_left -= costOfRow;
        }
        if (next != cardsByEvent.begin()) {
            m_database.run("UPDATE removals SET progress = ? WHERE kind = 'session' AND subject = ?",
                           std::prev(next)->first, session);
        }
        return next == cardsByEvent.end();
    }

    bool eraseWordsOn(const QString& card)
    {
        if (!remove(storedReplies(), card))
            return false;
        if (auto record = m_database.find<ActionRecord>("SELECT record FROM actions WHERE id = ?", card)) {
            rules::eraseWords(*record);
            m_database.run("UPDATE actions SET record = ? WHERE id = ?", stored(*record), card);
        }
        m_left -= costOfCard;
        return true;
    }

    Database& m_database;
    qint64 m_left = sliceBytes;
};

void noteErasure(Database& database, const char* kind, const QString& subject)
{
    database.run("INSERT INTO removals VALUES (?, ?, 0) ON CONFLICT DO NOTHING", QString(kind), subject);
    database.run("INSERT INTO unswept VALUES (?)", subject);
}

bool mayHaveReceipt(const Action& action)
{
    return traitsOf(action.kind).hasRows && action.guarantee == Guarantee::ExactlyOnce
        && (action.status == ActionStatus::Executed || action.status == ActionStatus::Failed);
}

} // namespace

void beginRemovals(Database& database, const Change& change)
{
    for (const auto& [id, record] : change.records.actions) {
        if (!isOpen(record.action.status) && record.action.changeCount < keysInSlice)
            database.run("DELETE FROM open_keys WHERE action = ?", id.text);
        else if (!isOpen(record.action.status))
            database.run("INSERT INTO removals VALUES ('keys', ?, 0) ON CONFLICT DO NOTHING", id.text);
        // Whoever resolves an unknown outcome has only the preview to compare the data with.
        if (!isOpen(record.action.status) && record.action.status != ActionStatus::Unknown) {
            database.run("INSERT INTO removals SELECT 'contexts', action, 0 FROM row_contexts WHERE action = ? AND "
                         "change_set = 'previewed' LIMIT 1 ON CONFLICT DO NOTHING",
                         id.text);
        }
    }
    for (const ActionId& id : change.rowRemovals) {
        const Action& action = change.records.find(id)->action;
        noteErasure(database, "rows", id.text);
        if (mayHaveReceipt(action))
            database.run("INSERT INTO full_receipts VALUES (?, ?) ON CONFLICT DO NOTHING", action.source, id.text);
        if (action.erased)
            database.run(storedReplies().removal + " WHERE " + storedReplies().condition, id.text);
    }
    Slice slice(database);
    for (const SessionId& id : change.erasures) {
        database.run("DELETE FROM agents WHERE id >= ?1 || '/' AND id < ?1 || '0' "
                     "AND json_extract(record, '$.session_id') = ?1",
                     id.text);
        database.run("DELETE FROM sessions WHERE id = ?", id.text);
        noteErasure(database, "session", id.text);
        // Most sessions are gone before any client hears of their deletion and reads again.
        slice.carryOut("session", id.text);
    }
}

void removeRowsAhead(Database& database, const ActionId& action, ChangeSet set)
{
    Slice slice(database);
    if (slice.removeSet(action.text, set) && (set == ChangeSet::Written || slice.removeOpenKeys(action.text)))
        database.run("DELETE FROM rows_ahead WHERE action = ?", action.text);
}

void continueRemovals(Database& database)
{
    std::vector<std::pair<QString, QString>> noted;
    for (Statement row = database.prepare("SELECT kind, subject FROM removals ORDER BY 1 DESC, 2 DESC" + oneSlice());
         row.next();)
        noted.emplace_back(row.text(0), row.text(1));
    Slice slice(database);
    for (const auto& [kind, subject] : noted) {
        if (!slice.carryOut(kind, subject))
            return;
    }
}

} // namespace belay::store
