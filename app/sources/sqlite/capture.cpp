#include "app/sources/sqlite/capture.h"

#include <cmath>

namespace belay::sqlite {
namespace {

constexpr auto contentSuffix = "_content";

QString rowQuery(const Table& table)
{
    if (table.isFullText)
        return QString("SELECT * FROM main.%1 WHERE rowid = ?").arg(quoted(table.name + contentSuffix));
    QStringList conditions;
    if (table.withoutRowid) {
        for (qsizetype part = 0; part < table.keyCollations.size(); ++part) {
            conditions << QString("%1 = ? COLLATE %2")
                              .arg(quoted(table.columns[table.key[part]].name), quoted(table.keyCollations[part]));
        }
    } else {
        const QString rowid = table.keyIsRowid ? table.columns[table.rowidIndex()].name : table.rowidName();
        if (rowid.isEmpty())
            refuseCapture(table.name, "its columns have taken every name of the rowid");
        conditions << quoted(rowid) + " = ?";
    }
    return QString("SELECT * FROM main.%1 WHERE %2").arg(quoted(table.name), conditions.join(" AND "));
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

std::vector<RowEvent> Capture::finish()
{
    for (const auto& [place, event] : m_latest)
        m_events[event].after = readRow(*place.first, place.second);
    return std::move(m_events);
}

void Capture::record(int operation, const QString& name, qint64 oldRowid, qint64 newRowid)
{
    const Table* table = tableBehind(name);
    if (!table)
        return;
    RowEvent event{.table = table,
                   .effect = m_effect,
                   .row = m_rows,
                   .indirect = table->isFullText || sqlite3_preupdate_depth(m_database.handle()) > 0};
    Json destination;
    if (operation != SQLITE_DELETE) {
        weighNewRow();
        destination = table->withoutRowid ? keyFromHook(*table, sqlite3_preupdate_new) : Json::array({newRowid});
        event.address = destination;
    }
    if (operation != SQLITE_INSERT) {
        event.op = operation == SQLITE_DELETE ? RowOperation::Delete : RowOperation::Update;
        event.address = table->withoutRowid ? keyFromHook(*table, sqlite3_preupdate_old) : Json::array({oldRowid});
        event.before = readRow(*table, event.address);
        if (const auto earlier = m_latest.extract({table, event.address})) {
            m_events[earlier.mapped()].after = event.before;
            event.row = m_events[earlier.mapped()].row;
        }
    }
    if (operation == SQLITE_UPDATE && !table->withoutRowid && !table->keyIsRowid && oldRowid != newRowid)
        refuseCapture(table->name, "it changes a rowid that is not a column");

    if (event.row == m_rows && ++m_rows > m_maxRows)
        refuseRowCount(static_cast<qint64>(m_maxRows));
    if (operation != SQLITE_DELETE)
        m_latest[{table, destination}] = m_events.size();
    m_events.push_back(std::move(event));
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
    for (const int column : table.key) {
        // Versions of SQLite disagree on how the hook numbers the columns after a virtual one.
        for (int earlier = 0; earlier < column; ++earlier) {
            if (!table.columns[earlier].stored)
                refuseCapture(table.name, "it is WITHOUT ROWID and has a virtual column before its key");
        }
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
    Json row = query.row();
    sqlite3_reset(query.handle());

    if (table.isFullText) {
        // Its content table has the rowid first, and may have more after the columns.
        row.erase(row.begin());
        row.erase(row.begin() + table.columnCount(), row.end());
    }
    if (!table.withoutRowid && !table.keyIsRowid)
        row.push_back(address.front());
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
