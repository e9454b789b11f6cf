#include "app/sources/postgres/routines.h"

#include <QRegularExpression>

namespace belay::postgres {
namespace {

// PostgreSQL requires a function with any effect to be VOLATILE. Those that read the server's state, or run a query
// that they are given as text, need not be.
constexpr auto functionsQuery = R"(
    SELECT p.proname, bool_or(p.provolatile <> 'i'),
           bool_or(CASE WHEN n.nspname IN ('pg_catalog', 'information_schema')
                        THEN p.provolatile = 'v' OR p.proname ~ '^(_?pg_|txid_|current_setting$)|_to_xml'
                        ELSE l.lanname IN ('c', 'internal') AND p.provolatile = 'v'
                             OR concat(p.probin, p.prosrc) ~ '^\$libdir/(tablefunc|pgxmlxpath_table|libpgrouting)' END
                   AND p.prorettype NOT IN ('trigger'::regtype, 'tsm_handler'::regtype)),
           bool_or(p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1 AND p.proargtypes[0] <> 'internal'::regtype),
           bool_or(EXISTS (SELECT FROM pg_type WHERE oid = ANY (p.proargtypes)
                           AND (typcategory IN ('S', 'A', 'C', 'P') OR typname ~ '^(json|regclass)')))
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang GROUP BY 1)";

// An aggregate is given the calls of its steps as its code.
constexpr auto routinesQuery = R"(
    SELECT p.proname, to_json(p.proargnames),
           CASE WHEN p.prokind = 'a' THEN (SELECT format('%s(); %s()', aggtransfn, aggfinalfn) FROM pg_aggregate
                                           WHERE aggfnoid = p.oid)
                WHEN l.lanname IN ('c', 'internal') THEN ''
                WHEN p.prosrc = '' THEN substring(pg_get_functiondef(p.oid) FROM '\n((BEGIN ATOMIC|RETURN ).*)')
                ELSE p.prosrc END,
           l.lanname NOT IN ('sql', 'plpgsql') AND p.prokind <> 'a', p.provolatile = 'v',
           CASE l.lanname WHEN 'internal' THEN false
                WHEN 'c' THEN p.probin ~ 'dblink|http|curl|amqp|background|aws_|redis|kafka|mail|memcache|adminpack'
                              AND p.prosrc !~ 'urlencode|build_sql|get_pkey'
                ELSE NOT l.lanpltrusted END
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
    WHERE n.nspname NOT IN ('pg_catalog', 'information_schema'))";

// The partitions' copies of their table's trigger add nothing.
constexpr auto triggersQuery = R"(
    SELECT coalesce(pg_partition_root(tgrelid)::oid, tgrelid), tgname, tgtype & 4 > 0, tgtype & 16 > 0, tgtype & 8 > 0,
           pg_get_triggerdef(oid)
    FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0 AND tgenabled IN ('O', 'A')
    UNION ALL
    SELECT ev_class, rulename, ev_type = '3', ev_type = '2', ev_type = '4', pg_get_ruledef(oid)
    FROM pg_rewrite WHERE ev_type <> '1' AND ev_enabled IN ('O', 'A') AND ev_class >= 16384)";

constexpr auto callsQuery = R"(
    SELECT DISTINCT owner.relation, p.proname
    FROM (SELECT tableoid, oid, ev_class FROM pg_rewrite WHERE ev_type = '1'
          UNION ALL SELECT tableoid, oid, polrelid FROM pg_policy
          UNION ALL SELECT tableoid, oid, conrelid FROM pg_constraint WHERE contype = 'c') owner (class, oid, relation)
    JOIN pg_depend d ON d.classid = owner.class AND d.objid = owner.oid AND d.refclassid = 'pg_proc'::regclass
    JOIN pg_proc p ON p.oid = d.refobjid)";

bool isHarmless(const QString& function)
{
    static const QRegularExpression harmless(
        R"(\A(clock_timestamp|timeofday|random(_normal)?|gen_random_(uuid|bytes)|gen_salt|uuid_generate_v(1|1mc|4)|)"
        R"(uuidv[47]|currval|lastval|pg_(get_serial_sequence|typeof|size_pretty|collation_for))\z)");
    return function.contains(harmless);
}

Routine routineOf(const Json& row)
{
    Routine routine{.name = stringIn(row[0]),
                    .code = tokenize(stringIn(row[2]), Lexicon::Postgres),
                    .isOpaque = row[3] == true,
                    .isVolatile = row[4] == true,
                    .leavesTransaction = row[5] == true};
    if (const Result<Json> names = parseJson(stringIn(row[1]).toUtf8())) {
        for (const Json& name : *names)
            routine.parameters << stringIn(name);
    }
    return routine;
}

Trigger triggerOf(const Json& row, const Table& table)
{
    Trigger trigger{stringIn(row[1]), table.name, {}, tokenize(stringIn(row[5]), Lexicon::Postgres)};
    for (const RowOperation event : {RowOperation::Insert, RowOperation::Update, RowOperation::Delete}) {
        if (row[2 + static_cast<std::size_t>(event)] == true)
            trigger.events.insert(event);
    }
    return trigger;
}

} // namespace

void readRoutines(Connection& connection, Schema& schema)
{
    for (const Json& row : connection.rows(functionsQuery)) {
        const QString name = stringIn(row[0]);
        schema.functions[name] = {row[1] == true, row[2] == true && !isHarmless(name), row[3] == true, row[4] == true};
    }
    for (const Json& row : connection.rows(routinesQuery))
        schema.routines.emplace(folded(stringIn(row[0])), routineOf(row));
    for (const Json& row : connection.rows(triggersQuery)) {
        if (const Table* table = schema.find(row[0].get<Oid>()))
            schema.triggers.emplace(table->name, triggerOf(row, *table));
    }
    for (const Json& row : connection.rows(callsQuery)) {
        if (const auto table = schema.tables.find(row[0].get<Oid>()); table != schema.tables.end())
            table->second.calls.insert(stringIn(row[1]));
    }
}

bool outlastsRollback(const QString& function)
{
    static const QRegularExpression lasting(
        R"(\A(setval|lo_export|pg_((terminate|cancel)_backend|reload_conf|(try_)?advisory_lock(_shared)?|)"
        R"(logical_emit_message|stat_reset\w*|\w+_replication_slot))\z)");
    return function.contains(lasting);
}

} // namespace belay::postgres
