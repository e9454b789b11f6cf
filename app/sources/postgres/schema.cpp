#include "app/sources/postgres/schema.h"

#include "app/sources/postgres/routines.h"
#include "models/base/enum_names.h"
#include "models/base/sql_text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto relationsQuery = R"(
    SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind, c.relhasrules,
           concat_ws(' ', CASE WHEN has_table_privilege(c.oid, 'SELECT') THEN 'SELECT' END,
                     CASE WHEN has_any_column_privilege(c.oid, 'INSERT') THEN 'INSERT' END,
                     CASE WHEN has_any_column_privilege(c.oid, 'UPDATE') THEN 'UPDATE' END,
                     CASE WHEN has_table_privilege(c.oid, 'DELETE') THEN 'DELETE' END),
           c.relkind <> 'S' AND NOT c.relispartition AND c.relname <> 'belay_receipts' AND NOT is_store
               AND n.nspname !~ '^(pg_|information_schema$)',
           EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'),
           row_security_active(c.oid), has_schema_privilege(n.oid, 'USAGE'),
           s.seqstart, s.seqincrement, s.seqcache,
           CASE WHEN s.seqcycle THEN NULL WHEN s.seqincrement > 0 THEN s.seqmax ELSE s.seqmin END, is_store
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN pg_sequence s ON s.seqrelid = c.oid
    LEFT JOIN pg_foreign_table f ON f.ftrelid = c.oid,
    LATERAL (SELECT concat(c.relname, f.ftoptions) ~ '(^|=)belay_store_') store (is_store)
    WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm', 'S'))";

// A computed column's inputs come from its stored tree, since turning that into SQL would wait for the table's lock.
constexpr auto columnsQuery = R"(
    SELECT a.attrelid, a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull, a.attgenerated,
           CASE WHEN a.attidentity <> '' THEN (
                    SELECT format('nextval(%L)', min(objid)::regclass) FROM pg_depend
                    WHERE refclassid = 'pg_class'::regclass AND refobjid = a.attrelid AND refobjsubid = a.attnum
                      AND classid = 'pg_class'::regclass AND deptype = 'i')
                WHEN a.attgenerated = '' THEN pg_get_expr(coalesce(d.adbin, t.typdefaultbin), 0) END,
           has_column_privilege(a.attrelid, a.attnum, 'SELECT'),
           CASE WHEN a.attgenerated <> '' THEN (
               SELECT json_agg(i.attname) FROM pg_attribute i
               WHERE i.attrelid = a.attrelid AND strpos(d.adbin::text, ':varattno ' || i.attnum || ' ') > 0) END
    FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    WHERE a.attrelid = ANY ($1::oid[]) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attrelid, a.attnum)";

// Only from version 18 has pg_constraint the columns that are read through JSON.
constexpr auto keysQuery = R"(
    SELECT k.conrelid, k.confrelid, k.confdeltype IN ('c', 'n', 'd'), k.confupdtype IN ('c', 'n', 'd'),
           (SELECT json_agg(attname ORDER BY array_position(k.conkey, attnum)) FROM pg_attribute
            WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)),
           (SELECT json_agg(attname ORDER BY array_position(k.confkey, attnum)) FROM pg_attribute
            WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey)),
           to_jsonb(k)->>'conperiod' = 'true', to_jsonb(k)->>'conenforced' = 'false', k.confdeltype = 'c',
           (SELECT count(DISTINCT attcollation) FILTER (WHERE attcollation NOT IN (0, 100)) < 2
                   AND bool_and(coalesce(nullif(t.typbasetype, 0), t.oid) < 16384)
            FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
            WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey) OR attrelid = k.confrelid AND attnum = ANY (k.confkey))
    FROM pg_constraint k
    WHERE k.conrelid = ANY ($1::oid[]) AND (k.contype = 'p' OR k.confrelid = ANY ($1::oid[])) ORDER BY k.conname)";

constexpr auto partitionKeysQuery = R"(
    SELECT DISTINCT pg_partition_root(k.conrelid)::oid, k.confrelid,
           (SELECT json_agg(attname ORDER BY array_position(k.conkey, attnum))::text FROM pg_attribute
            WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)),
           (SELECT json_agg(attname ORDER BY array_position(k.confkey, attnum))::text FROM pg_attribute
            WHERE attrelid = k.confrelid AND attnum = ANY (k.confkey))
    FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid
    WHERE c.relispartition AND k.conparentid = 0 AND k.confrelid = ANY ($1::oid[])
      AND pg_partition_root(k.conrelid)::oid = ANY ($1::oid[]))";

constexpr auto domainsQuery = R"(
    SELECT a.attrelid, a.attname, format_type(t.typbasetype, NULL) FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
    WHERE t.typtype = 'd' AND a.attrelid = ANY ($1::oid[]) AND a.attnum > 0 AND NOT a.attisdropped)";

constexpr auto uniqueColumnsQuery = R"(
    SELECT DISTINCT i.indrelid, a.attname FROM pg_index i
    JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum > 0
     AND (a.attnum = ANY (i.indkey) OR strpos(i.indexprs::text, ':varattno ' || a.attnum || ' ') > 0)
    WHERE i.indisunique AND i.indrelid = ANY ($1::oid[]))";

// One column alone cannot be compared with a hidden one.
constexpr auto conditionsQuery = R"(
    SELECT conrelid, pg_get_expr(conbin, conrelid) FROM pg_constraint
    WHERE contype = 'c' AND cardinality(conkey) > 1 AND conrelid = ANY ($1::oid[])
    UNION ALL
    SELECT indrelid, concat_ws(', ', pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid)) FROM pg_index
    WHERE indisunique AND concat(indexprs, indpred) ~ ':varattno.*:varattno' AND indrelid = ANY ($1::oid[]))";

// The tables that may refuse a row which they once held. A check cannot, if it has been validated and calls only what
// is built in and immutable.
constexpr auto particularQuery = R"(
    SELECT conrelid FROM pg_constraint
    WHERE conrelid = ANY ($1::oid[])
      AND (contype = 'x' OR NOT convalidated OR conbin::text ~ 'SQLVALUEFUNCTION|COERCE' OR EXISTS (
           SELECT FROM regexp_matches(conbin::text, 'funcid (\d+)', 'g') called JOIN pg_proc p ON p.oid = called[1]::oid
           WHERE p.provolatile <> 'i' OR p.oid >= 16384))
    UNION SELECT indrelid FROM pg_index
          WHERE indisunique AND concat(indexprs, indpred) <> '' AND indrelid = ANY ($1::oid[])
    UNION SELECT attrelid FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
          WHERE t.oid >= 16384 AND t.typtype <> 'e' AND attrelid = ANY ($1::oid[])
    UNION SELECT tgrelid FROM pg_trigger WHERE NOT tgisinternal AND tgrelid = ANY ($1::oid[]))";

// PostgreSQL records no dependency for a whole row, as in to_jsonb(customers), so only the stored tree shows it.
constexpr auto viewsQuery = R"(
    SELECT r.ev_class, coalesce(pg_partition_root(c.oid)::oid, c.oid), a.attname,
           strpos(r.ev_action::text, ':varattno 0 ') > 0
    FROM pg_rewrite r
    JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refobjid <> r.ev_class
    JOIN pg_class c ON d.refclassid = 'pg_class'::regclass AND c.oid = d.refobjid AND c.relkind NOT IN ('S', 'c')
    LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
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

void addRelation(const Json& row, Schema& schema)
{
    using enum Table::Kind;
    const Oid oid = row[0].get<Oid>();
    const QString schemaName = stringIn(row[1]);
    const QString ownName = stringIn(row[2]);
    const QString name = row[3] == true ? ownName : schemaName + '.' + ownName;
    const QString kind = stringIn(row[4]);
    schema.oids[{schemaName, ownName}] = oid;
    if (row[3] == true)
        schema.oids[{{}, ownName}] = oid;
    if (kind == "S") {
        schema.sequences[oid] = {oid,
                                 name,
                                 row[11].get<qint64>(),
                                 row[12].get<qint64>(),
                                 row[13].get<qint64>(),
                                 row[14].is_null() ? std::nullopt : std::optional(row[14].get<qint64>())};
    }
    schema.holdsStore = schema.holdsStore || row[15] == true;
    if (row[7] != true)
        return;
    Table& table = schema.tables[oid];
    table.oid = oid;
    table.name = name;
    table.schemaName = schemaName;
    table.ownName = ownName;
    table.kind = kind == "r" ? Ordinary : kind == "p" ? Partitioned : kind == "f" ? Foreign : View;
    table.isView = table.kind == View;
    table.isStored = kind != "v" && kind != "f";
    table.isListed = row[8] != true;
    table.hasRules = row[5] == true;
    table.isFiltered = row[9] == true;
    table.isPlain = table.kind == Ordinary && !table.hasRules && !table.isFiltered;
    table.isInUsableSchema = row[10] == true;
    if (table.isInUsableSchema)
        table.rights = stringIn(row[6]).split(' ', Qt::SkipEmptyParts);
}

void addColumn(const Json& row, Table& table)
{
    const QString defaultSql = stringIn(row[5]);
    table.columns.push_back({.name = stringIn(row[1]),
                             .type = stringIn(row[2]),
                             .defaultSql = defaultSql,
                             .notNull = row[3] == true,
                             .computed = !stringIn(row[4]).isEmpty(),
                             .stored = row[4] != "v",
                             .inputs = namesInJson(row[7]),
                             .numbered = defaultSql.startsWith("nextval(") && defaultSql.count('(') == 1,
                             .readable = row[6] == true && table.isInUsableSchema});
}

void addKey(const Json& row, Schema& schema)
{
    Table& table = schema.tables.at(row[0].get<Oid>());
    if (row[1] == 0) {
        table.key = namesInJson(row[4]);
        return;
    }
    Table& parent = schema.tables.at(row[1].get<Oid>());
    const bool isEnforced = row[7] != true;
    ForeignKey key{parent.name, namesInJson(row[4]), namesInJson(row[5]), row[2] == true && isEnforced,
                   row[3] == true && isEnforced};
    // A period lies within its parents' periods, and equals none of them.
    if (row[6] == true) {
        key.from.removeLast();
        key.to.removeLast();
    }
    if (key.followsDelete || key.followsUpdate)
        parent.followers.insert(table.oid);
    if ((key.followsDelete || key.followsUpdate) && row[9] == true)
        table.tracedKeys.push_back(key);
    if (row[8] == true)
        table.cascadingKeys.insert(key.from);
    table.foreignKeys.push_back(std::move(key));
}

void leaveOutViewsOfWhatIsOutside(Schema& schema)
{
    const auto isOutside = [&schema](const auto& input) {
        const Table* table = schema.find(input.first);
        return !table || !table->isListed;
    };
    while (std::erase_if(
               schema.tables,
               [&isOutside](const auto& entry) { return std::ranges::any_of(entry.second.inputs.columns, isOutside); })
           > 0) { }
}

} // namespace

const Table* Schema::find(Oid oid) const
{
    const auto found = tables.find(oid);
    return found == tables.end() ? nullptr : &found->second;
}

const Table* Schema::find(const Name& name) const
{
    const auto found = oids.find(name);
    return found == oids.end() ? nullptr : find(found->second);
}

std::set<const Table*> Schema::withInputs(const Table& table) const
{
    std::set<const Table*> found;
    for (std::vector<const Table*> unvisited{&table}; !unvisited.empty();) {
        const Table* next = unvisited.back();
        unvisited.pop_back();
        if (!found.insert(next).second)
            continue;
        for (const auto& [oid, column] : next->inputs.columns)
            unvisited.push_back(find(oid));
    }
    return found;
}

void readSchema(Connection& connection, Schema& schema)
{
    const Json session = connection.rows(
        "SELECT current_user, array_to_string(ARRAY(SELECT quote_ident(unnest(current_schemas(false)))), ',')")[0];
    schema.lexicon = Lexicon::Postgres;
    schema.role = stringIn(session[0]);
    schema.searchPath = stringIn(session[1]);
    for (const Json& row : connection.rows(relationsQuery))
        addRelation(row, schema);

    Json found = Json::array();
    for (const auto& [oid, table] : schema.tables)
        found.push_back(oid);
    const Json oids = Json::array({arrayOf(found)});
    const auto tableIn = [&schema](const Json& cell) -> Table& { return schema.tables.at(cell.get<Oid>()); };
    for (const Json& row : connection.rows(columnsQuery, oids))
        addColumn(row, tableIn(row[0]));
    for (const Json& row : connection.rows(keysQuery, oids))
        addKey(row, schema);
    for (const Json& row : connection.rows(partitionKeysQuery, oids))
        tableIn(row[0]).partitionKeys.push_back({tableIn(row[1]).name, namesInJson(row[2]), namesInJson(row[3])});
    for (const Json& row : connection.rows(domainsQuery, oids)) {
        for (Column& column : tableIn(row[0]).columns) {
            if (column.name == stringIn(row[1]))
                column.baseType = stringIn(row[2]);
        }
    }
    for (const Json& row : connection.rows(uniqueColumnsQuery, oids))
        tableIn(row[0]).uniqueColumns << stringIn(row[1]);
    for (const Json& row : connection.rows(conditionsQuery, oids))
        tableIn(row[0]).conditions << stringIn(row[1]);
    for (const Json& row : connection.rows(particularQuery, oids))
        tableIn(row[0]).isPlain = false;
    for (const Json& row : connection.rows(inheritanceQuery, oids)) {
        tableIn(row[0]).parents.insert(row[1].get<Oid>());
        tableIn(row[1]).children.insert(row[0].get<Oid>());
    }
    for (const Json& row : connection.rows(viewsQuery, oids)) {
        ViewInputs& inputs = tableIn(row[0]).inputs;
        inputs.columns.emplace(row[1].get<Oid>(), stringIn(row[2]));
        inputs.takesWholeRows = row[3] == true;
    }
    leaveOutViewsOfWhatIsOutside(schema);
    for (auto& [oid, table] : schema.tables)
        schema.add(table);
    readRoutines(connection, schema);
}

void refuseWithoutGrant(const QStringList& rights, const Table& table, const Schema& schema)
{
    const QString usage = table.isInUsableSchema
        ? QString()
        : QString("GRANT USAGE ON SCHEMA %1 TO %2; ").arg(sqlName(table.schemaName), sqlName(schema.role));
    fail(ErrorCode::Configuration,
         QString("The database role lacks a right that this change needs: %1GRANT %2 ON %3 TO %4;")
             .arg(usage, rights.join(", "), table.sql(), sqlName(schema.role)));
}

void requireRights(const Table& table, RowOperation operation, const Schema& schema)
{
    if (table.kind == Table::Kind::Foreign)
        refuseCapture(table.name, "it is a foreign table");
    QStringList missing{"SELECT", nameOf(operation).toUpper()};
    missing.removeIf([&table](const QString& right) { return table.rights.contains(right); });
    if (!missing.isEmpty())
        refuseWithoutGrant(missing, table, schema);
}

} // namespace belay::postgres
