#include "app/sources/sqlite/row_access.h"

#include "app/sources/relational/values.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

QStringList addressNames(const Table& table)
{
    return table.withoutRowid ? table.key : QStringList{table.rowidName()};
}

QString quotedList(QStringList names)
{
    for (QString& name : names)
        name = quoted(name);
    return names.join(", ");
}

/// `given` names each part of the address by its number.
QString addressIs(const Table& table, const std::function<QString(qsizetype)>& given)
{
    QStringList conditions = addressNames(table);
    for (qsizetype part = 0; part < conditions.size(); ++part) {
        conditions[part] = QString("it.%1 = %2").arg(quoted(conditions[part]), given(part));
        if (table.withoutRowid)
            conditions[part] += " COLLATE " + quoted(table.keyCollations[part]);
    }
    return conditions.join(" AND ");
}

/// Each of `values` holds a row's address, unless it is new, and then its `columns`.
QString statementFor(const Table& table, RowOperation operation, const QStringList& columns, const QString& values)
{
    const QString name = "main." + quoted(table.name);
    // The table's own ON CONFLICT clause could replace or skip a row. But OR ABORT also overrules its triggers'
    // clauses.
    const QString policy = mentions(tokensOf(table.sql), "conflict") ? "OR ABORT" : "";
    if (operation == RowOperation::Insert)
        return QString("INSERT %1 INTO %2 (%3) VALUES %4").arg(policy, name, quotedList(columns), values);

    const auto given = [](qsizetype place) { return QString("belay_rows.column%1").arg(place + 1); };
    const QString start = QString("WITH belay_rows AS MATERIALIZED (VALUES %1) ").arg(values);
    QStringList address = addressNames(table);
    if (operation == RowOperation::Delete) {
        for (qsizetype part = 0; part < address.size(); ++part)
            address[part] =
                quoted(address[part]) + (table.withoutRowid ? " COLLATE " + quoted(table.keyCollations[part]) : "");
        return start + QString("DELETE FROM %1 WHERE (%2) IN belay_rows").arg(name, address.join(", "));
    }
    QStringList assignments;
    for (const QString& column : columns)
        assignments << quoted(column) + " = " + given(address.size() + assignments.size());
    return start
        + QString("UPDATE %1 %2 AS it SET %3 FROM belay_rows WHERE %4")
              .arg(policy, name, assignments.join(", "), addressIs(table, given));
}

/// SQLite hands out a freed rowid again. Unless it is an index's, it means nothing, and any other will do.
Json rowidToRestore(Database& database, const Table& table, const StoredRow& row)
{
    const QString name = table.rowidName();
    const Json& rowid = cellAt(row.key, name);
    return rowid.is_null() || table.isFullText || findRows(database, table, {name}, {row.key}).empty() ? rowid : Json();
}

} // namespace

QString addressCondition(const Table& table)
{
    return addressIs(table, [](qsizetype /*part*/) { return "?"; });
}

Json cellsOf(const Table& table, const Statement& query, int first)
{
    Json cells = Json::object();
    for (const Column& column : table.columns)
        cells[column.name.toStdString()] = cellOf(sqlite3_column_value(query.handle(), first++));
    return cells;
}

Json keyOf(const Table& table, const Json& cells, const Json& address)
{
    Json key = Json::object();
    for (const QString& column : table.key)
        key[column.toStdString()] = cellAt(cells, column);
    if (key.empty() || std::any_of(key.begin(), key.end(), [](const Json& cell) { return cell.is_null(); }))
        key[table.rowidName().toStdString()] = address.front();
    return key;
}

std::vector<StoredRow> findRows(Database& database, const Table& table, const QStringList& columns,
                                const std::vector<Json>& rows, std::size_t limit)
{
    if (!table.withoutRowid && table.rowidName().isEmpty())
        fail(ErrorCode::Refused, table.obstacle);
    const QStringList address = addressNames(table);
    QStringList conditions;
    // A virtual table finds a rowid quickly only by an equals sign.
    for (const QString& column : columns)
        conditions << quoted(column) + (column == table.rowidName() ? " = ?" : " IS ?");
    Statement query = database.prepare(QString("SELECT %1, * FROM main.%2 WHERE %3")
                                           .arg(quotedList(address), quoted(table.name), conditions.join(" AND ")));

    std::vector<StoredRow> found;
    std::set<Json> sought;
    std::set<Json> seen;
    for (const Json& row : rows) {
        Json cells = Json::array();
        for (const QString& column : columns)
            cells.push_back(cellAt(row, column));
        if (!sought.insert(cells).second)
            continue;
        for (query.with(cells); found.size() < limit && query.step();) {
            StoredRow stored{Json::array(), {}, cellsOf(table, query, static_cast<int>(address.size()))};
            for (int part = 0; part < address.size(); ++part)
                stored.address.push_back(cellOf(sqlite3_column_value(query.handle(), part)));
            stored.key = keyOf(table, stored.cells, stored.address);
            if (seen.insert(stored.address).second)
                found.push_back(std::move(stored));
        }
    }
    return found;
}

std::vector<Json> lookUpCells(Database& database, const Relation& table, const QStringList& by,
                              const std::vector<Json>& keys, const QStringList& wanted)
{
    Statement query = database.prepare(
        QString("SELECT %1 FROM main.%2 WHERE (%3) = (%4)")
            .arg(quotedList(wanted), quoted(table.name), quotedList(by), QStringList(by.size(), "?").join(", ")));
    std::vector<Json> found;
    for (const Json& key : keys) {
        Json cells = Json::array();
        for (const QString& column : by)
            cells.push_back(cellAt(key, column));
        if (!query.with(cells).step())
            continue;
        Json& row = found.emplace_back();
        for (int column = 0; column < wanted.size(); ++column)
            row[wanted[column].toStdString()] = cellOf(sqlite3_column_value(query.handle(), column));
    }
    return found;
}

void writeRows(Database& database, Guard& guard, const Table& table, RowOperation operation, QStringList columns,
               const std::vector<StoredRow>& rows)
{
    const bool restoresRowid = operation == RowOperation::Insert && !table.withoutRowid && !table.keyIsRowid;
    std::vector<Json> lists;
    for (const StoredRow& row : rows) {
        Json& list = lists.emplace_back(operation == RowOperation::Insert ? Json::array() : row.address);
        for (const QString& column : operation == RowOperation::Delete ? QStringList() : columns)
            list.push_back(cellAt(row.cells, column));
        if (restoresRowid)
            list.push_back(rowidToRestore(database, table, row));
    }
    if (restoresRowid) {
        columns << table.rowidName();
        // A rowid that SQLite chooses must not be one that a later row is to get back.
        std::stable_partition(lists.begin(), lists.end(), [](const Json& list) { return !list.back().is_null(); });
    }

    // As few statements as can be, since rows that refer to each other are checked at a statement's end.
    const qsizetype width = std::ssize(lists.front());
    const qsizetype most = sqlite3_limit(database.handle(), SQLITE_LIMIT_VARIABLE_NUMBER, -1) / width;
    const QString blanks = '(' + QStringList(width, "?").join(',') + ')';
    for (qsizetype first = 0; first < std::ssize(lists); first += most) {
        const qsizetype count = std::min(most, std::ssize(lists) - first);
        Json cells = Json::array();
        for (const Json& list : std::span(lists).subspan(first, count))
            cells.insert(cells.end(), list.begin(), list.end());
        Guarded effect = guard.ownEffect(statementFor(table, operation, columns, QStringList(count, blanks).join(',')));
        effect.statement.with(cells);
        effect.step();
    }
}

} // namespace belay::sqlite
