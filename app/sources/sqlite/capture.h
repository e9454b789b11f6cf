#pragma once

#include "app/sources/sqlite/schema.h"
#include "models/domain/row_change.h"

namespace belay::sqlite {

/// One write to one row. A row is a list of cells: the table's columns, then the rowid if no column holds it.
struct RowEvent
{
    const Table* table = nullptr;
    RowOperation op = RowOperation::Insert;
    std::size_t effect = 0;
    std::size_t row = 0; ///< Numbers the rows from 0 as they are first touched. It outlasts a change of key.
    bool indirect = false;
    Json address; ///< The rowid or the primary key that the row is stored under.
    Json before;
    Json after;
};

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

    void startEffect(std::size_t effect) { m_effect = effect; }
    std::vector<RowEvent> finish();

private:
    using Place = std::pair<const Table*, Json>;

    void record(int operation, const QString& name, qint64 oldRowid, qint64 newRowid);
    [[nodiscard]] const Table* tableBehind(const QString& name) const;
    [[nodiscard]] Json keyFromHook(const Table& table, int (*valueAt)(sqlite3*, int, sqlite3_value**)) const;
    Json readRow(const Table& table, const Json& address);
    void weighNewRow();

    Database& m_database;
    const Schema& m_schema;
    std::size_t m_maxRows;
    std::size_t m_effect = 0;
    std::size_t m_rows = 0;
    qsizetype m_bytesRead = 0;
    qsizetype m_bytesWritten = 0;
    std::vector<RowEvent> m_events;
    std::map<Place, std::size_t> m_latest; ///< The event that put each row where it now is.
    std::map<const Table*, Statement> m_readers;
};

} // namespace belay::sqlite
