#include "app/sources/postgres/schema.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto tablesQuery = R"(
    SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind, c.relhasrules,
           concat_ws(' ', CASE WHEN has_table_privilege(c.oid, 'SELECT') THEN 'SELECT' END,
                     CASE WHEN has_any_column_privilege(c.oid, 'INSERT') THEN 'INSERT' END,
                     CASE WHEN has_any_column_privilege(c.oid, 'UPDATE') THEN 'UPDATE' END,
                     CASE WHEN has_table_privilege(c.oid, 'DELETE') THEN 'DELETE' END)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND c.relname <> 'belay_receipts'
      AND n.nspname !~ '^(pg_|information_schema$)'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'))";

// A computed column's inputs come from its stored tree, since turning that into SQL would wait for the table's lock.
constexpr auto columnsQuery = R"(
    SELECT a.attrelid, a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull, a.attgenerated <> '',
           a.attidentity <> '',
           has_schema_privilege(c.relnamespace, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT'),
           CASE WHEN a.attgenerated <> '' THEN (
               SELECT json_agg(i.attname) FROM pg_attrdef d, pg_attribute i
               WHERE d.adrelid = c.oid AND d.adnum = a.attnum AND i.attrelid = c.oid
                 AND strpos(d.adbin::text, ':varattno ' || i.attnum || ' ') > 0) END
    FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
    WHERE a.attrelid = ANY ($1::oid[]) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum)";

constexpr auto keysQuery = R"(
    SELECT k.conrelid, k.confrelid, k.confdeltype IN ('c', 'n', 'd'), k.confupdtype IN ('c', 'n', 'd'),
           (SELECT json_agg(attname ORDER BY array_position(k.conkey, attnum)) FROM pg_attribute
            WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)),
           (SELECT json_agg(attname ORDER BY array_position(k.confkey, attnum)) FROM pg_attribute
            WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey))
    FROM pg_constraint k
    WHERE k.conrelid = ANY ($1::oid[]) AND (k.contype = 'p' OR k.confrelid = ANY ($1::oid[])) ORDER BY k.conname)";

// PostgreSQL records no dependency for a whole row, as in to_jsonb(customers), so only the stored tree shows it.
constexpr auto viewsQuery = R"(
    SELECT r.ev_class, coalesce(pg_partition_root(c.oid)::oid, c.oid), a.attname,
           strpos(r.ev_action::text, ':varattno 0 ') > 0, l.lanname IS NOT NULL
    FROM pg_rewrite r
    JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refobjid <> r.ev_class
    LEFT JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = d.refobjid AND c.relkind NOT IN ('S', 'c')
    LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
    LEFT JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND p.oid = d.refobjid
    LEFT JOIN pg_language l ON l.oid = p.prolang AND l.lanname NOT IN ('c', 'internal')
    WHERE r.ev_type = '1' AND r.ev_class = ANY ($1::oid[]))";

constexpr auto inheritanceQuery =
    "SELECT inhrelid, inhparent FROM pg_inherits WHERE inhrelid = ANY ($1::oid[]) AND inhparent = ANY ($1::oid[])";

QStringList namesInJson(const Json& cell)
{
    QStringList names;
    if (const Result<Json> list = parseJson(stringIn(cell).toUtf8())) {
        for (const Json& name : *list)
            names << stringIn(name);
    }
    return names;
}

Table tableOf(const Json& row)
{
    using enum Table::Kind;
    const QString kind = stringIn(row[4]);
    Table table{.oid = row[0].get<Oid>(),
                .schemaName = stringIn(row[1]),
                .ownName = stringIn(row[2]),
                .kind = kind == "r" ? Ordinary
                    : kind == "p"   ? Partitioned
                    : kind == "f"   ? Foreign
                                    : View,
                .hasRules = row[5] == true,
                .rights = stringIn(row[6]).split(' ', Qt::SkipEmptyParts)};
    table.name = row[3] == true ? table.ownName : table.schemaName + '.' + table.ownName;
    return table;
}

void readViews(Connection& connection, Schema& schema, const Json& oids)
{
    for (const Json& row : connection.rows(viewsQuery, oids)) {
        ViewInputs& view = schema.views[row[0].get<Oid>()];
        if (!row[1].is_null())
            view.columns.emplace(row[1].get<Oid>(), stringIn(row[2]));
        view.takesWholeRows = row[3] == true;
        view.callsRoutines = view.callsRoutines || row[4] == true;
    }
    for (std::size_t known = 0; std::exchange(known, schema.tables.size()) != schema.tables.size();) {
        for (const auto& [oid, view] : schema.views) {
            if (std::ranges::any_of(view.columns, [&schema](const auto& input) { return !schema.find(input.first); }))
                schema.tables.erase(oid);
        }
    }
}

bool isShown(const Column* column)
{
    return column && column->readable && !column->hidden;
}

bool showsAll(const Table& table, const QStringList& columns)
{
    return std::ranges::all_of(columns, [&table](const QString& name) { return isShown(table.column(name)); });
}

} // namespace

const Column* Table::column(const QString& columnName) const
{
    const auto found = std::ranges::find(columns, columnName, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

QStringList Table::columnNames() const
{
    QStringList names;
    for (const Column& each : columns)
        names << each.name;
    return names;
}

QStringList Table::hiddenColumns() const
{
    QStringList names;
    for (const Column& each : columns) {
        if (each.hidden)
            names << each.name;
    }
    return names;
}

const Table* Schema::find(Oid oid) const
{
    const auto found = tables.find(oid);
    return found == tables.end() ? nullptr : &found->second;
}

const Table* Schema::named(const QString& name) const
{
    const auto found = std::ranges::find_if(tables, [&name](const auto& entry) { return entry.second.name == name; });
    return found == tables.end() ? nullptr : &found->second;
}

const Table* Schema::find(const QString& schemaName, const QString& ownName) const
{
    for (const auto& [oid, table] : tables) {
        if (table.ownName == ownName && (schemaName.isEmpty() ? table.name == ownName : table.schemaName == schemaName))
            return &table;
    }
    return nullptr;
}

QStringList Schema::hiddenColumns() const
{
    QStringList names;
    for (const auto& [oid, table] : tables) {
        if (table.kind != Table::Kind::View)
            names << table.hiddenColumns();
    }
    return names;
}

Schema readSchema(Connection& connection)
{
    const Json session = connection.rows(
        "SELECT current_user, array_to_string(ARRAY(SELECT quote_ident(unnest(current_schemas(false)))), ',')")[0];
    Schema schema{.role = stringIn(session[0]), .searchPath = stringIn(session[1])};
    Json found = Json::array();
    for (const Json& row : connection.rows(tablesQuery)) {
        schema.tables[row[0].get<Oid>()] = tableOf(row);
        found.push_back(row[0]);
    }
    const Json oids = Json::array({arrayOf(found)});
    for (const Json& row : connection.rows(columnsQuery, oids)) {
        schema.tables[row[0].get<Oid>()].columns.push_back({.name = stringIn(row[1]),
                                                            .type = stringIn(row[2]),
                                                            .notNull = row[3] == true,
                                                            .computed = row[4] == true,
                                                            .inputs = namesInJson(row[7]),
                                                            .identity = row[5] == true,
                                                            .readable = row[6] == true});
    }
    for (const Json& row : connection.rows(keysQuery, oids)) {
        Table& table = schema.tables[row[0].get<Oid>()];
        if (row[1] == 0) {
            table.key = namesInJson(row[4]);
        } else {
            table.foreignKeys.push_back(
                {row[1].get<Oid>(), namesInJson(row[4]), namesInJson(row[5]), row[2] == true, row[3] == true});
            schema.tables[row[1].get<Oid>()].referencedColumns.insert(table.foreignKeys.back().to);
        }
    }
    for (const Json& row : connection.rows(inheritanceQuery, oids)) {
        schema.tables[row[0].get<Oid>()].relatives.insert(row[1].get<Oid>());
        schema.tables[row[1].get<Oid>()].relatives.insert(row[0].get<Oid>());
    }
    readViews(connection, schema, oids);
    return schema;
}

Ontology ontologyOf(const Schema& schema)
{
    Ontology ontology;
    for (const auto& entry : schema.tables) {
        const Table& table = entry.second;
        ObjectType type{.name = table.name, .isView = table.kind == Table::Kind::View};
        for (const Column& column : table.columns) {
            if (isShown(&column))
                type.columns.push_back({column.name, column.type, !column.notNull});
        }
        if (type.columns.empty())
            continue;
        if (showsAll(table, table.key))
            type.key = table.key;
        ontology.types.push_back(std::move(type));
        for (const ForeignKey& key : table.foreignKeys) {
            const Table& parent = schema.tables.at(key.parent);
            if (showsAll(table, key.from) && showsAll(parent, key.to))
                ontology.links.push_back({table.name, key.from, parent.name, key.to});
        }
    }
    std::ranges::sort(ontology.types, {}, &ObjectType::name);
    std::ranges::stable_sort(ontology.links, {}, &Link::from);
    return ontology;
}

} // namespace belay::postgres
