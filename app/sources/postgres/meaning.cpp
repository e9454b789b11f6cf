#include "app/sources/postgres/meaning.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto typeCommentsQuery = R"(
    SELECT a.attrelid, a.attname, obj_description(t.oid, 'pg_type'), e.enumlabel
    FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_enum e ON e.enumtypid = coalesce(nullif(t.typbasetype, 0), nullif(t.typelem, 0), t.oid)
    WHERE a.attrelid = ANY ($1::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
      AND (t.typtype = 'd' OR e.enumlabel IS NOT NULL)
    ORDER BY e.enumsortorder)";

constexpr auto commentsQuery = R"(
    SELECT d.objoid, a.attname, d.description FROM pg_description d
    LEFT JOIN pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
    WHERE d.classoid = 'pg_class'::regclass AND d.objoid = ANY ($1::oid[]))";

constexpr auto checksQuery = R"(
    SELECT pg_get_expr(conbin, conrelid, true) FROM pg_constraint WHERE contype = 'c' AND conrelid = $1::oid
    UNION ALL
    SELECT format('%I: %s', a.attname, pg_get_expr(k.conbin, 0, true))
    FROM pg_attribute a JOIN pg_constraint k ON k.contypid = a.atttypid AND k.contype = 'c'
    WHERE a.attrelid = $1::oid AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY 1)";

/// Null for the table's own comment, and for a column that has been added since the schema was read.
Column* commentedColumn(const Json& row, Schema& schema)
{
    std::vector<Column>& columns = schema.tables.at(row[0].get<Oid>()).columns;
    const auto found = std::ranges::find(columns, stringIn(row[1]), &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

} // namespace

void readComments(Connection& connection, Schema& schema)
{
    Json found = Json::array();
    for (const auto& [oid, table] : schema.tables)
        found.push_back(oid);
    const Json oids = Json::array({arrayOf(found)});
    for (const Json& row : connection.rows(typeCommentsQuery, oids)) {
        Column* column = commentedColumn(row, schema);
        if (column)
            column->comment = stringIn(row[2]);
        if (column && !row[3].is_null())
            column->enumLabels << stringIn(row[3]);
    }
    for (const Json& row : connection.rows(commentsQuery, oids)) {
        if (row[1].is_null())
            schema.tables.at(row[0].get<Oid>()).comment = stringIn(row[2]);
        else if (Column* column = commentedColumn(row, schema))
            column->comment = (stringIn(row[2]) + '\n' + column->comment).trimmed();
    }
}

Definition readDefinition(Connection& connection, const Table& table)
{
    const Json oid = Json::array({table.oid});
    if (table.isView)
        return {.sql = stringIn(connection.value("SELECT pg_get_viewdef($1::oid, true)", oid))};
    return {.checks = connection.texts(checksQuery, oid)};
}

} // namespace belay::postgres
