#include "app/sources/postgres/store_guard.h"

#include "app/sources/postgres/reach.h"
#include "app/sources/relational/exposure.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto toldFunctions = "^((query|table|cursor|schema|database)_to_xml.*|ts_stat|ts_rewrite|crosstab.*|"
                               "connectby|xpath_table|dblink.*|get_raw_page|pg_read_.*|lo_import)$";

// `readers` are the roles that can read or write a store's table, or a view over one.
constexpr auto waysQuery = R"(
    WITH RECURSIVE guarded (oid) AS (
        SELECT oid FROM pg_class WHERE relkind IN ('r', 'f', 'v', 'm') AND starts_with(relname, 'belay_store_')
        UNION SELECT ftrelid FROM pg_foreign_table WHERE ftoptions::text ~ 'belay_store_'
        UNION SELECT r.ev_class FROM guarded
              JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = guarded.oid
              JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid),
    readers AS (
        SELECT r.oid, r.rolname = current_user AS is_own FROM pg_roles r
        WHERE (r.rolname = current_user OR r.oid IN (SELECT proowner FROM pg_proc WHERE prosecdef))
          AND EXISTS (SELECT FROM guarded JOIN pg_class c USING (oid)
                      WHERE pg_has_role(r.oid, c.relowner, 'MEMBER') OR has_any_column_privilege(r.oid, c.oid, 'SELECT')
                         OR has_table_privilege(r.oid, c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')))
    SELECT 'name', relname FROM guarded JOIN pg_class USING (oid)
    UNION ALL SELECT 'role', current_user FROM readers WHERE is_own
    UNION ALL SELECT 'definer', proname FROM pg_proc JOIN readers ON readers.oid = proowner
              WHERE prosecdef AND (prorettype = 'trigger'::regtype OR has_function_privilege(pg_proc.oid, 'EXECUTE'))
    UNION ALL SELECT 'view', relname FROM pg_rewrite JOIN pg_class c ON c.oid = ev_class
              WHERE c.oid >= 16384 AND (relkind = 'm' OR EXISTS (SELECT FROM readers WHERE is_own))
                AND ev_action::text ~ (SELECT ':funcid (' || string_agg(oid::text, '|') || ') ' FROM pg_proc
                                       WHERE proname ~ $1))";

/// `names` are those of the store's tables and of the views over them.
bool mayRead(const Routine& routine, const std::set<QString>& names)
{
    const auto leadsThere = [&names](const Token& token) {
        return token.name.contains("belay_store") || (token.isName() && names.contains(token.name))
            || (token.isName()
                && (readsWhatItIsTold(token.name) || token.name.startsWith("pg_stats")
                    || token.name.startsWith("pg_statistic")));
    };
    return runsText(routine.code) || (routine.isOpaque && !routine.code.empty())
        || std::ranges::any_of(routine.code, leadsThere);
}

[[noreturn]] void refuseBeside(const QString& culprit, const QString& remedy)
{
    fail(ErrorCode::Configuration,
         QString("This source is refused, because its database holds a store of Belay's, and %1 might read that. %2")
             .arg(culprit, remedy));
}

} // namespace

bool readsWhatItIsTold(const QString& function)
{
    static const QRegularExpression told(toldFunctions);
    return function.contains(told);
}

void refuseWaysToStore(Connection& connection, const Schema& schema)
{
    if (!schema.holdsStore)
        return;
    std::map<QString, std::set<QString>> found;
    for (const Json& row : connection.rows(waysQuery, Json::array({toldFunctions})))
        found[stringIn(row[0])].insert(folded(stringIn(row[1])));

    const QString ownRole = "Give the store a database of its own, or the source a role with no rights on the store.";
    for (const QString& view : found["view"])
        refuseBeside("the view " + view, ownRole);
    for (const auto& [name, routine] : schema.routines) {
        if (!found["role"].empty() && mayRead(routine, found["name"]))
            refuseBeside("the function " + routine.name + "()", ownRole);
    }
    for (const auto& [name, routine] : schema.routines) {
        if (!found["definer"].contains(name))
            continue;
        Reach reach(schema);
        reach.addCall(routine.name);
        if (std::ranges::any_of(reach.routines,
                                [&found](const Routine* each) { return mayRead(*each, found["name"]); })) {
            refuseBeside("the SECURITY DEFINER function " + routine.name + "()",
                         "Give the store a database of its own. Or revoke EXECUTE on the function, or give it an owner "
                         "with no rights on the store.");
        }
    }
}

} // namespace belay::postgres
