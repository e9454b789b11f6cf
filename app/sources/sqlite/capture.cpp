#include "app/sources/sqlite/capture.h"

#include "app/sources/relational/values.h"
#include "app/sources/sqlite/row_access.h"

#include <algorithm>
#include <cmath>

namespace belay::sqlite {
namespace {

constexpr auto contentSuffix = "_content";

QString rowQuery(const Table& table)
{
    if (table.isFullText)
        return QString("SELECT * FROM main.%1 WHERE rowid = ?").arg(quoted(table.name + contentSuffix));
    return QString("SELECT * FROM main.%1 AS it WHERE %2").arg(quoted(table.name), addressCondition(table));
}

} // namespace

Capture::Capture(Database& database, const Schema& schema, int maxRows)
    : m_database(database), m_schema(schema), m_maxRows(maxRows)
{
    const auto hook = [](void* self, sqlite3* /*handle*/, int operation, const char* /*schema*/, const char* table,
                         sqlite3_int64 oldRowid, sqlite3_int64 newRowid) {
        auto* capture = static_cast<Capture*>(self);
        try {
            if (!capture->m_database.isStopped())
                capture->record(operation, exactText(table), oldRowid, newRowid);
        } catch (const Failure& failure) {
            capture->m_database.stop(failure);
        }
    };
    sqlite3_preupdate_hook(database.handle(), hook, this);
}

Capture::~Capture()
{
    sqlite3_preupdate_hook(m_database.handle(), nullptr, nullptr);
}

void Capture::startEffect(bool isOnView)
{
    ++m_effect;
    m_ownDepth = isOnView ? 1 : 0;
}

void Capture::record(int operation, const QString& name, qint64 oldRowid, qint64 newRowid)
{
    const Table* table = tableBehind(name);
    if (!table)
        return;
    if (!table->obstacle.isEmpty())
        fail(ErrorCode::Refused, table->obstacle);
    if (operation == SQLITE_UPDATE && !table->withoutRowid && !table->keyIsRowid && oldRowid != newRowid)
        refuseCapture(table->name, "it changes a rowid that is not a column");

    Json destination;
    if (operation != SQLITE_DELETE) {
        weighNewRow();
        destination = table->withoutRowid ? keyFromHook(*table, sqlite3_preupdate_new) : Json::array({newRowid});
    }
    std::size_t index = m_rows.size();
    if (operation != SQLITE_INSERT) {
        index =
            rowAt(*table, table->withoutRowid ? keyFromHook(*table, sqlite3_preupdate_old) : Json::array({oldRowid}));
    } else if (const auto left = m_places.find({table, destination});
               table->isFullText && left != m_places.end() && m_rows[left->second].effect == m_effect) {
        // A full-text index updates a row by deleting and inserting it.
        index = left->second;
    } else {
        m_rows.push_back({table, m_effect});
    }
    if (m_rows.size() > m_maxRows)
        refuseRowCount(static_cast<qint64>(m_maxRows));

    TouchedRow& row = m_rows[index];
    row.indirect = row.indirect && (table->isFullText || sqlite3_preupdate_depth(m_database.handle()) > m_ownDepth);
    if (operation != SQLITE_DELETE) {
        if (!row.newAddress.is_null())
            m_places.erase({table, row.newAddress});
        m_places[{table, destination}] = index;
    }
    row.newAddress = std::move(destination);
}

/// For a row that is about to change.
std::size_t Capture::rowAt(const Table& table, const Json& address)
{
    const auto [place, isFirstTouch] = m_places.try_emplace({&table, address}, m_rows.size());
    if (isFirstTouch)
        m_rows.push_back({&table, m_effect, true, address, address, readRow(table, address)});
    return place->second;
}

std::vector<CapturedRow> Capture::netChanges(const ColumnNames& copies)
{
    std::vector<TouchedRow*> rows;
    for (TouchedRow& row : m_rows) {
        if (!row.oldAddress.is_null() || !row.newAddress.is_null())
            rows.push_back(&row);
    }
    std::ranges::stable_sort(rows, {}, [](const TouchedRow* row) {
        return std::tie(row->effect, row->indirect, row->table->name,
                        row->oldAddress.is_null() ? row->newAddress : row->oldAddress);
    });
    std::vector<CapturedRow> changes;
    changes.reserve(rows.size());
    for (TouchedRow* row : rows)
        changes.push_back(changeOf(*row, copies));
    return changes;
}

CapturedRow Capture::changeOf(TouchedRow& row, const ColumnNames& copies)
{
    const Table& table = *row.table;
    const bool isNew = row.oldAddress.is_null();
    const bool isGone = row.newAddress.is_null();
    RowChange change{.table = table.name,
                     .op = isNew  ? RowOperation::Insert
                         : isGone ? RowOperation::Delete
                                  : RowOperation::Update,
                     .before = std::move(row.before),
                     .after = isGone ? Json() : readRow(table, row.newAddress),
                     .columns = table.columnNames(),
                     .indirect = row.indirect};
    change.key = isNew ? keyOf(table, change.after, row.newAddress) : keyOf(table, change.before, row.oldAddress);
    for (const Column& column : table.columns) {
        if (column.hidden || (!isGone && copies.contains({&table, column.name}) && alters(change, column.name)))
            change.hidden << column.name;
    }
    if (isNew && std::ssize(change.key) > table.key.size() && !table.withoutRowid)
        change.generated << table.rowidName();
    // The rowid of a hidden full-text index may be a hidden key.
    if (table.isFullText && table.hidesAny())
        change.hidden << table.rowidName();
    return {std::move(change), std::move(row.oldAddress), std::move(row.newAddress)};
}

/// Null for the inner workings of a full-text index.
const Table* Capture::tableBehind(const QString& name) const
{
    if (const Table* table = m_schema.find(name))
        return table;
    const qsizetype suffix = name.lastIndexOf('_');
    const Table* index = m_schema.shadowTables.contains(folded(name)) ? m_schema.find(name.left(suffix)) : nullptr;
    if (!index || !index->isFullText)
        refuseCapture(name, "it is outside the ontology");
    return name.mid(suffix) == contentSuffix ? index : nullptr;
}

Json Capture::keyFromHook(const Table& table, int (*valueAt)(sqlite3*, int, sqlite3_value**)) const
{
    Json key = Json::array();
    for (const QString& name : table.key) {
        const auto column = static_cast<int>(table.column(name) - table.columns.data());
        sqlite3_value* value = nullptr;
        m_database.check(valueAt(m_database.handle(), column, &value));
        key.push_back(cellOf(value));

        // The hook can give an integer the REAL affinity of another column, which rounds a large one.
        constexpr double exactIntegers = 0x1p53;
        if (key.back().is_number_float() && std::abs(key.back().get<double>()) >= exactIntegers)
            refuseCapture(table.name, "SQLite does not report so large a key exactly");
    }
    return key;
}

Json Capture::readRow(const Table& table, const Json& address)
{
    auto reader = m_readers.find(&table);
    if (reader == m_readers.end())
        reader = m_readers.emplace(&table, m_database.prepare(rowQuery(table))).first;
    Statement& query = reader->second.with(address);
    try {
        if (!query.step())
            refuseCapture(table.name, "a changed row cannot be read back");
    } catch (const Failure& failure) {
        // SQLite's message could quote a hidden value.
        if (primaryStatus(failure) == SQLITE_ERROR)
            refuseCapture(table.name, "one of its generated columns cannot be computed");
        throw;
    }
    spend(m_bytesRead, query.rowBytes());
    // The content table of a full-text index has the rowid first.
    Json row = cellsOf(table, query, table.isFullText ? 1 : 0);
    sqlite3_reset(query.handle());
    return row;
}

/// New rows are read only at the end, but they fill memory from now on.
void Capture::weighNewRow()
{
    for (int column = 0; column < sqlite3_preupdate_count(m_database.handle()); ++column) {
        sqlite3_value* value = nullptr;
        if (sqlite3_preupdate_new(m_database.handle(), column, &value) == SQLITE_OK)
            spend(m_bytesWritten, bytesOf(value));
    }
}

} // namespace belay::sqlite
