#include "app/sources/postgres/routines.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

// The standard extension's moddatetime is in C, so it gets the body that it would have in PL/pgSQL.
constexpr auto triggersQuery = R"(
    SELECT DISTINCT p.proname, coalesce(pg_partition_root(g.tgrelid)::oid, g.tgrelid),
           CASE WHEN l.lanname = 'plpgsql' THEN p.prosrc
                WHEN p.prosrc = 'moddatetime'
                THEN format('NEW.%I := now();', split_part(encode(g.tgargs, 'escape'), '\000', 1)) END
    FROM pg_trigger g JOIN pg_proc p ON p.oid = g.tgfoid JOIN pg_language l ON l.oid = p.prolang
    WHERE g.tgrelid = ANY ($1::oid[]) AND NOT g.tgisinternal AND g.tgenabled IN ('O', 'A'))";

constexpr auto functionsQuery = R"(
    SELECT p.proname, CASE WHEN l.lanname IN ('sql', 'plpgsql')
                           THEN coalesce(nullif(p.prosrc, ''), pg_get_functiondef(p.oid)) END
    FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
    WHERE p.proname = ANY ($1::name[]) AND l.lanname NOT IN ('c', 'internal')
      AND p.pronamespace <> 'pg_catalog'::regnamespace)";

constexpr auto defaultsQuery = R"(
    SELECT a.attrelid, a.attname,
           CASE WHEN a.attidentity <> '' THEN 'nextval(NULL)'
                ELSE coalesce(pg_get_expr(d.adbin, d.adrelid), pg_get_expr(t.typdefaultbin, 0)) END
    FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    WHERE a.attrelid = ANY ($1::oid[]) AND a.attgenerated = '' AND NOT a.attisdropped
      AND (a.attidentity <> '' OR a.atthasdef OR t.typdefaultbin IS NOT NULL))";

std::vector<Token> tokensIn(const QByteArray& sql)
{
    Result<std::vector<Token>> tokens = tokenize(sql);
    return tokens ? *std::move(tokens) : std::vector<Token>();
}

Routine routineOf(const Json& name, const Json& body)
{
    const QByteArray text = stringIn(body).toUtf8();
    return {.name = stringIn(name), .body = text, .tokens = tokensIn(text)};
}

void addCalls(Tokens tokens, std::set<QString>& calls)
{
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at].is("(") && tokens[at - 1].isWord())
            calls.insert(tokens[at - 1].text);
    }
}

/// A function that reads a table gives data, even if it also looks at the clock.
void findUnsteady(Routines& routines, const Schema& schema)
{
    const auto isUnsteady = [&](const Token& token) {
        return token.isWord() && (isUnsteadyBuiltIn(token.text) || routines.unsteady.contains(token.text));
    };
    const auto namesTable = [&schema](const Token& token) {
        return token.isWord() && std::ranges::any_of(schema.tables, [&](const auto& entry) {
                   return entry.second.ownName == token.text;
               });
    };
    for (bool found = true; std::exchange(found, false);) {
        for (const Routine& function : routines.functions) {
            if (!function.isTrigger && std::ranges::any_of(function.tokens, isUnsteady)
                && std::ranges::none_of(function.tokens, namesTable))
                found = routines.unsteady.insert(function.name).second || found;
        }
    }
}

} // namespace

bool isUnsteadyBuiltIn(const QString& function)
{
    static const QRegularExpression known(
        "^(now|(clock|statement|transaction)_timestamp|timeofday|current_(date|time|timestamp)|localtime(stamp)?|"
        "random(_normal)?|gen_(random_uuid|random_bytes|salt)|uuid_generate_v(1|1mc|4)|uuidv[47]|nextval|"
        "txid_current|pg_current_xact_id|pg_backend_pid|inet_client_port)$");
    return function.contains(known);
}

Routines readRoutines(Connection& connection, const Schema& schema, const std::set<Oid>& relations,
                      const std::vector<Statement>& effects)
{
    Routines routines;
    std::set<QString> calls;
    const Json oids = Json::array({arrayOf(relations)});
    for (const Json& row : connection.rows(triggersQuery, oids)) {
        Routine& trigger = routines.functions.emplace_back(routineOf(row[0], row[2]));
        trigger.firedBy = schema.find(row[1].get<Oid>());
        trigger.isTrigger = true;
        addCalls(trigger.tokens, calls);
    }
    for (const Json& row : connection.rows(defaultsQuery, oids)) {
        routines.defaults[{row[0].get<Oid>(), stringIn(row[1])}] = stringIn(row[2]);
        addCalls(tokensIn(stringIn(row[2]).toUtf8()), calls);
    }
    for (const Statement& effect : effects)
        addCalls(tokensIn(effect.command.sql.toUtf8()), calls);

    for (std::set<QString> seen; !calls.empty();) {
        const Json names = Json::array({arrayOf(calls)});
        seen.merge(calls);
        calls.clear();
        for (const Json& row : connection.rows(functionsQuery, names))
            addCalls(routines.functions.emplace_back(routineOf(row[0], row[1])).tokens, calls);
        std::erase_if(calls, [&seen](const QString& name) { return seen.contains(name); });
    }
    findUnsteady(routines, schema);
    return routines;
}

} // namespace belay::postgres
