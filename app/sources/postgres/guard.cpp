#include "app/sources/postgres/guard.h"

#include "app/sources/postgres/syntax.h"
#include "models/domain/enum_names.h"

namespace belay::postgres {
namespace {

/// What a statement names. Each is a schema's name, which may be empty, and an object's.
struct Mentions
{
    using Names = std::set<std::pair<QString, QString>>;

    Names relations;
    Names calls;
    Names fields; ///< `(x).f` and `t.f` call f(x) when there is no such field.
    bool writes = false;
    bool locks = false;
};

Mentions mentionsIn(const Statement& statement)
{
    Mentions mentions;
    walk(statement.body(), [&mentions](const std::string& key, const Json& node) {
        if (node.contains("relname"))
            mentions.relations.emplace(stringIn(member(node, "schemaname")), stringIn(member(node, "relname")));
        if (key == "FuncCall") {
            const QStringList parts = namePartsOf(member(node, "funcname"));
            mentions.calls.emplace(parts.value(parts.size() - 2), parts.last());
        }
        if (key == "indirection" || key == "ColumnRef") {
            for (const QString& field : key == "indirection" ? namePartsOf(node) : namePartsOf(node["fields"]).mid(1))
                mentions.fields.emplace(QString(), field);
        }
        const bool isStatement = key.ends_with("Stmt") && QChar::isUpper(key.front());
        mentions.writes = mentions.writes || key == "intoClause" || (isStatement && key != "SelectStmt");
        mentions.locks = mentions.locks || key == "lockingClause";
        return true;
    });
    return mentions;
}

/// A name that resolves to nothing is a common table expression, or an error that the server words best.
void checkRelations(Connection& connection, const Schema& schema, const Mentions& mentions, Author author)
{
    constexpr auto resolve = R"(
        SELECT n.nspname, c.relname FROM json_array_elements($1::json) given
        JOIN pg_class c ON c.relname = (given->>1)::name JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind NOT IN ('i', 'I', 'c')
          AND CASE given->>0 WHEN '' THEN pg_table_is_visible(c.oid) ELSE n.nspname = given->>0 END)";
    for (const Json& row : connection.rows(resolve, Json::array({toText(mentions.relations)}))) {
        const Table* table = schema.find(stringIn(row[0]), stringIn(row[1]));
        if (!table
            || (author == Author::Agent && table->kind == Table::Kind::View && !table->hiddenColumns().isEmpty()))
            fail(ErrorCode::Refused, outsideOntology);
    }
}

/// PostgreSQL requires a function with any effect to be VOLATILE, so those are refused, but for the harmless few. So
/// are the built-in ones that read settings, the server's state, or a table whose name is only known when they run.
void checkFunctions(Connection& connection, const Mentions& mentions)
{
    constexpr auto barred = R"(
        SELECT p.proname FROM (SELECT json_array_elements($1::json), true UNION ALL
                               SELECT json_array_elements($2::json), false) given (name, is_call)
        JOIN pg_proc p ON p.proname = (name->>1)::name
        JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
        WHERE CASE name->>0 WHEN '' THEN n.nspname = ANY (current_schemas(true)) ELSE n.nspname = name->>0 END
          AND (is_call OR p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1
                          AND p.proargtypes[0] <> 'internal'::regtype)
          AND (p.provolatile = 'v' OR n.nspname IN ('pg_catalog', 'information_schema')
                                      AND p.proname ~ '^(_?pg_|txid_|current_setting$)|_to_xml')
          AND NOT (l.lanname IN ('c', 'internal') AND p.proname = ANY ($3::name[]))
        ORDER BY 1 LIMIT 1)";
    const QStringList harmless{"clock_timestamp",
                               "timeofday",
                               "random",
                               "random_normal",
                               "gen_random_uuid",
                               "gen_random_bytes",
                               "uuid_generate_v1",
                               "uuid_generate_v4",
                               "uuidv4",
                               "uuidv7",
                               "currval",
                               "lastval",
                               "pg_get_serial_sequence",
                               "pg_typeof",
                               "pg_size_pretty",
                               "pg_collation_for"};
    const QStringList found =
        connection.texts(barred, Json::array({toText(mentions.calls), toText(mentions.fields), arrayOf(harmless)}));
    if (!found.isEmpty()) {
        fail(ErrorCode::Refused,
             QString("The function %1() is not allowed, because it can act or read outside the statement.")
                 .arg(found.front()));
    }
}

void checkMentions(Connection& connection, const Schema& schema, const Mentions& mentions, Author author)
{
    if (author == Author::Belay)
        return;
    checkRelations(connection, schema, mentions, author);
    if (author == Author::Agent)
        checkFunctions(connection, mentions);
}

} // namespace

Statement guardedQuery(Connection& connection, const Schema& schema, const QString& sql, const Json& values,
                       Author author)
{
    Statement query = readStatement(sql, values, schema, author);
    if (!query.tree.contains("SelectStmt"))
        fail(ErrorCode::Refused, onlyReads);
    const Mentions mentions = mentionsIn(query);
    if (mentions.writes || (mentions.locks && author == Author::Agent))
        fail(ErrorCode::Refused, onlyReads);
    checkMentions(connection, schema, mentions, author);
    return query;
}

Statement guardedEffect(Connection& connection, const Schema& schema, const QString& sql, const Json& values,
                        Author author)
{
    Statement effect = readStatement(sql, values, schema, author);
    const std::optional<RowOperation> operation = effect.operation();
    if (!operation)
        fail(ErrorCode::Refused, onlyWrites);
    const Mentions mentions = mentionsIn(effect);
    if (mentions.writes)
        fail(ErrorCode::Refused, onlyWrites);
    checkMentions(connection, schema, mentions, author);

    const Table& target = targetOf(effect, schema);
    if (target.kind == Table::Kind::Foreign)
        refuseCapture(target.name, "it is a foreign table");
    QStringList missing{"SELECT", nameOf(*operation).toUpper()};
    missing.removeIf([&target](const QString& right) { return target.rights.contains(right); });
    if (!missing.isEmpty())
        refuseWithoutGrant(missing, target, schema);
    return effect;
}

const Table& targetOf(const Statement& effect, const Schema& schema)
{
    const Json& relation = member(effect.body(), "relation");
    const Table* table = tableAt(relation, schema);
    if (!table)
        fail(ErrorCode::Invalid, QString("There is no such table: %1.").arg(stringIn(member(relation, "relname"))));
    return *table;
}

void refuseWithoutGrant(const QStringList& rights, const Table& table, const Schema& schema)
{
    fail(ErrorCode::Configuration,
         QString("The database role lacks a right that this change needs: GRANT %1 ON %2 TO %3;")
             .arg(rights.join(", "), table.sql(), quoted(schema.role)));
}

} // namespace belay::postgres
