#pragma once

#include "app/sources/relational/session.h"
#include "app/sources/relational/trigger_copies.h"
#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// Records every row that is written while it lives. The preupdate hook tells it which; the values come from a
/// SELECT, since the hook's own lack computed columns, the defaults of added columns and at times their type.
///
/// A full-text index is recorded by the rows that it stores. One that stores none only mirrors another table.
class Capture
{
public:
    Capture(Database& database, const Schema& schema, int maxRows);
    ~Capture();
    Q_DISABLE_COPY_MOVE(Capture)

    /// A view's INSTEAD OF triggers do the statement's own work.
    void startEffect(bool isOnView);

    /// What the writes so far come to for each row. The order is by effect, with its own rows before the indirect ones,
    /// then by table and by where the row is stored. A new value in one of `copies` is marked hidden. Ask only once.
    std::vector<CapturedRow> netChanges(const ColumnNames& copies);

private:
    using Place = std::pair<const Table*, Json>;

    struct TouchedRow
    {
        const Table* table = nullptr;
        int effect = 0;
        bool indirect = true;
        Json oldAddress; ///< The rowid or the primary key that it was stored under, as a list. Null if it is new.
        Json newAddress; ///< Null if it is gone.
        Json before;
    };

    void record(int operation, const QString& name, qint64 oldRowid, qint64 newRowid);
    std::size_t rowAt(const Table& table, const Json& address);
    [[nodiscard]] const Table* tableBehind(const QString& name) const;
    [[nodiscard]] Json keyFromHook(const Table& table, int (*valueAt)(sqlite3*, int, sqlite3_value**)) const;
    Json readRow(const Table& table, const Json& address);
    CapturedRow changeOf(TouchedRow& row, const ColumnNames& copies);
    void weighNewRow();

    Database& m_database;
    const Schema& m_schema;
    std::size_t m_maxRows;
    int m_effect = 0;
    int m_ownDepth = 0;
    qsizetype m_bytesRead = 0;
    qsizetype m_bytesWritten = 0;
    std::vector<TouchedRow> m_rows;
    std::map<Place, std::size_t> m_places; ///< Where each of them now is, or was when it was deleted.
    std::map<const Table*, Statement> m_readers;
};

} // namespace belay::sqlite
