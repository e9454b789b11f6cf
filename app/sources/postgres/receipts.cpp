#include "app/sources/postgres/receipts.h"

namespace belay::postgres::receipts {
namespace {

constexpr auto createReceipts = "CREATE TABLE belay_receipts "
                                "(action_id text PRIMARY KEY, executed_at timestamptz NOT NULL, changes text NOT NULL)";

bool hasReceipts(Connection& connection)
{
    return !connection.value("SELECT to_regclass('belay_receipts')").is_null();
}

/// Only Belay takes an action's lock. One that has said nothing for a second while it holds it is a server that froze
/// or was cut off, and would hold up every later action of the source. Ending it rolls it back.
constexpr auto endSilentHolder = R"(
    SELECT pg_terminate_backend(a.pid) FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
    WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1
      AND (l.classid::bigint << 32) | l.objid::bigint = hashtextextended('belay ' || $1, 0)
      AND a.datname = current_database() AND a.usename = current_user AND a.wait_event = 'ClientRead'
      AND a.state_change < clock_timestamp() - interval '1 second')";

/// Until the transaction ends. An uncommitted receipt is invisible, so this is what a reader can wait for.
void lockAction(Connection& connection, const ActionId& id)
{
    const Json name = Json::array({id.text});
    if (connection.value("SELECT pg_try_advisory_xact_lock(hashtextextended('belay ' || $1, 0))", name) == true)
        return;
    connection.rows(endSilentHolder, name);
    connection.rows("SELECT pg_advisory_xact_lock(hashtextextended('belay ' || $1, 0))", name);
}

/// One that takes in every table, or every table of a schema, would take in a new one too.
QString publicationOfNewTables(Connection& connection)
{
    const bool knowsSchemas = !connection.value("SELECT to_regclass('pg_publication_namespace')").is_null();
    return connection
        .texts(QString("SELECT pubname FROM pg_publication p WHERE puballtables")
               + (knowsSchemas ? " OR EXISTS (SELECT FROM pg_publication_namespace JOIN pg_namespace n ON n.oid = "
                                 "pnnspid WHERE pnpubid = p.oid AND n.nspname = current_schema())"
                               : ""))
        .value(0);
}

} // namespace

void prepare(Connection& connection)
{
    try {
        if (!hasReceipts(connection))
            connection.run(createReceipts);
    } catch (const Failure& failure) {
        // Another action has just made it.
        if (failure.status != stateOf("42P07") && failure.status != stateOf("42710")
            && failure.status != stateOf("23505"))
            throw;
    }
}

bool claim(Connection& connection, const ActionId& id)
{
    lockAction(connection, id);
    return !connection
                .rows("INSERT INTO belay_receipts (action_id, executed_at, changes) VALUES ($1, now(), '[]') "
                      "ON CONFLICT (action_id) DO NOTHING RETURNING 1",
                      Json::array({id.text}))
                .empty();
}

void fill(Connection& connection, const ActionId& id, const QByteArray& changes)
{
    connection.run("UPDATE belay_receipts SET changes = $1 WHERE action_id = $2",
                   {changes.constData(), id.text.toUtf8().constData()});
}

std::optional<QString> find(Connection& connection, const ActionId& id)
{
    if (!hasReceipts(connection))
        return std::nullopt;
    lockAction(connection, id);
    const QStringList found =
        connection.texts("SELECT changes FROM belay_receipts WHERE action_id = $1", Json::array({id.text}));
    return found.isEmpty() ? std::nullopt : std::optional(found.front());
}

std::vector<Receipt> list(Connection& connection, Timestamp since)
{
    constexpr auto query = "SELECT action_id, (extract(epoch FROM executed_at) * 1000)::bigint FROM belay_receipts "
                           "WHERE executed_at >= $1 ORDER BY executed_at";
    std::vector<Receipt> receipts;
    for (const Json& row : hasReceipts(connection) ? connection.rows(query, Json::array({toIsoText(since)})) : Json())
        receipts.push_back({{stringIn(row[0])}, Timestamp(Milliseconds(row[1].get<qint64>()))});
    return receipts;
}

QString obstacle(Connection& connection)
{
    const Json state = connection.rows(R"(
        SELECT c.oid IS NOT NULL, has_schema_privilege(current_schema(), 'CREATE'),
               has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid, 'INSERT')
                   AND has_table_privilege(c.oid, 'UPDATE'),
               c.relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
               quote_ident(current_user)
        FROM (SELECT) one LEFT JOIN pg_class c ON c.oid = to_regclass('belay_receipts'))")[0];
    const QString grant = QString("GRANT SELECT, INSERT, UPDATE ON belay_receipts TO %1;").arg(stringIn(state[4]));
    if (const QString publication = state[0] == false ? publicationOfNewTables(connection) : QString();
        !publication.isEmpty()) {
        return QString("The publication %1 would carry a new table of receipts off, and halt each subscriber that "
                       "lacks it. Make the table on every subscriber first. Then, as the owner here, run: %2; %3")
            .arg(publication, createReceipts, grant);
    }
    if (state[0] == false && state[1] != true)
        return QString("The role cannot make the table for receipts. As the owner, run: %1; %2")
            .arg(createReceipts, grant);
    if (state[2] == false)
        return "The role cannot write receipts. As the owner, run: " + grant;
    if (state[3] == true)
        return "belay_receipts has a trigger or a rule, which could write what no preview shows. Drop it.";
    return {};
}

} // namespace belay::postgres::receipts
