#include "app/sources/postgres/stored_rows.h"

#include "app/sources/postgres/row_sql.h"
#include "models/base/sql_text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

QString conditionFor(const Table& table, const QStringList& columns)
{
    if (columns == QStringList{placeColumn})
        return "t.ctid = ANY (ARRAY(SELECT (v.value->>0)::tid FROM json_array_elements($1::json) v))";
    const auto isKey = [&columns](const QStringList& key) { return std::ranges::is_permutation(key, columns); };
    if (isKey(table.key) || std::ranges::any_of(table.foreignKeys, isKey, &ForeignKey::from))
        return isOneOf(table, columns);
    // Comparing the rows' texts works for NULL and for types without equality, but uses no index.
    return QString("ROW(%1)::text IN (SELECT ROW(%2)::text FROM json_array_elements($1::json) v)")
        .arg(columnsOfT(columns), castsFromV(table, columns).join(", "));
}

/// Each `v` holds the columns' texts, then the row's address.
QString statementFor(const Table& table, RowOperation operation, const QStringList& columns)
{
    const QStringList casts = castsFromV(table, columns);
    QStringList names;
    QStringList assignments;
    for (qsizetype at = 0; at < columns.size(); ++at) {
        names << sqlName(columns[at]);
        assignments << names.last() + " = " + casts[at];
    }
    const QString given = "json_array_elements($1::json) v";
    const QString atItsPlace = " WHERE t.tableoid = (v.value->>-2)::oid AND t.ctid = (v.value->>-1)::tid";
    if (operation == RowOperation::Delete)
        return "DELETE FROM " + table.ownRows() + " t USING " + given + atItsPlace;
    if (operation == RowOperation::Update)
        return "UPDATE " + table.ownRows() + " t SET " + assignments.join(", ") + " FROM " + given + atItsPlace;
    return QString("INSERT INTO %1 AS t (%2) OVERRIDING SYSTEM VALUE SELECT %3 FROM %4")
        .arg(table.sql(), names.join(", "), casts.join(", "), given);
}

} // namespace

std::vector<StoredRow> findRows(Connection& connection, const Table& table, const QStringList& columns,
                                const std::vector<Json>& rows)
{
    Json wanted = Json::array();
    for (const Json& row : rows)
        wanted.push_back(textsOf(row, columns));
    const QStringList all = table.columnNames();
    const QString sql = QString("SELECT t.tableoid, t.ctid, %1 FROM %2 t WHERE %3")
                            .arg(columnsOfT(all), table.ownRows(), conditionFor(table, columns));
    std::vector<StoredRow> found;
    qsizetype total = 0;
    connection.stream({sql, Json::array({toText(wanted)})}, [&](Json cells, qsizetype bytes) {
        spend(total, bytes);
        StoredRow& row = found.emplace_back();
        row.address = Json::array({cells[0], cells[1]});
        for (qsizetype column = 0; column < all.size(); ++column)
            row.cells[all[column].toStdString()] = std::move(cells[column + 2]);
        row.key = keyOf(table, row.cells, cells[1]);
        return true;
    });
    return found;
}

std::vector<Json> lookUpCells(Connection& connection, const Table& table, const QStringList& by,
                              const std::vector<Json>& keys, const QStringList& wanted)
{
    Json sought = Json::array();
    for (const Json& key : keys)
        sought.push_back(textsOf(key, by));
    const QString sql =
        QString("SELECT %1 FROM %2 t WHERE %3").arg(columnsOfT(wanted), table.ownRows(), isOneOf(table, by));
    std::vector<Json> found;
    qsizetype total = 0;
    connection.stream({sql, Json::array({toText(sought)})}, [&](Json cells, qsizetype bytes) {
        spend(total, bytes);
        Json& row = found.emplace_back();
        for (qsizetype column = 0; column < wanted.size(); ++column)
            row[wanted[column].toStdString()] = std::move(cells[column]);
        return true;
    });
    return found;
}

void writeRows(Connection& connection, Capture& capture, const Table& table, RowOperation operation,
               const QStringList& columns, const std::vector<StoredRow>& rows)
{
    Json given = Json::array();
    for (const StoredRow& row : rows) {
        Json& texts = given.emplace_back(textsOf(row.cells, columns));
        if (operation != RowOperation::Insert)
            texts.insert(texts.end(), row.address.begin(), row.address.end());
    }
    Command command{statementFor(table, operation, columns), Json::array({toText(given)})};
    if (table.hasRules)
        capture.claimAll(table);
    else
        command.sql += " RETURNING " + Capture::whereabouts(table, "t").join(", ");
    connection.stream(command, [&](const Json& row, qsizetype /*bytes*/) {
        capture.claim(table, operation, row);
        return true;
    });
}

Json initialValueOf(Connection& connection, const Table& table, const Column& column)
{
    return connection.value(
        QString("SELECT max(array_to_string(attmissingval, ''))::%1 FROM pg_attribute WHERE attname = $2 "
                "AND attrelid IN (SELECT $1::oid UNION SELECT relid FROM pg_partition_tree($1::oid))")
            .arg(column.type),
        Json::array({table.oid, column.name}));
}

} // namespace belay::postgres
