#include "app/engine/store/postgres/layout.h"

#include "app/engine/store/sql/schema.h"

#include <libpq-fe.h>

namespace belay::store {
namespace {

constexpr auto ownTables = R"sql(
-- One row: what a SQLite store says in its header, and whether `belay store move` has taken the store elsewhere.
CREATE TABLE marks (format BIGINT NOT NULL, is_backup BOOLEAN NOT NULL, is_moved BOOLEAN NOT NULL);
INSERT INTO marks VALUES (0, false, false);

CREATE TABLE lease (
    epoch BIGINT NOT NULL UNIQUE,
    holder TEXT NOT NULL DEFAULT '',
    address TEXT NOT NULL DEFAULT '',
    until TIMESTAMPTZ NOT NULL DEFAULT '-infinity',
    key_mark TEXT NOT NULL DEFAULT '',
    files TEXT NOT NULL DEFAULT '',
    places TEXT NOT NULL DEFAULT '',
    told TEXT NOT NULL DEFAULT '');
INSERT INTO lease (epoch) VALUES (0);

CREATE TABLE lease_servers (
    name TEXT PRIMARY KEY,
    seen TIMESTAMPTZ NOT NULL,
    key_mark TEXT NOT NULL,
    files TEXT NOT NULL,
    places TEXT NOT NULL);

CREATE TABLE lease_edits (
    before TEXT PRIMARY KEY,
    patch TEXT NOT NULL,
    made TIMESTAMPTZ NOT NULL);
)sql";

// Default privileges would give other roles the new tables. And should a publication take one in, then without
// a replica identity it could never be updated.
constexpr auto closingSteps = R"sql(
    WITH own AS (SELECT * FROM pg_class WHERE relkind = 'r' AND starts_with(relname, 'belay_store_')
                 AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = (SELECT tableoid FROM marks)))
    SELECT format('REVOKE ALL ON %s FROM %s', oid::regclass, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM own, aclexplode(relacl) WHERE grantee <> relowner
    UNION
    SELECT format('ALTER TABLE %s REPLICA IDENTITY FULL', oid::regclass) FROM own
    WHERE NOT EXISTS (SELECT FROM pg_index WHERE indrelid = own.oid AND indisprimary))sql";

constexpr auto placesQuery = R"sql(
    SELECT current_setting('server_encoding'), quote_ident(current_user), quote_ident(current_database()),
           found.relnamespace::regnamespace, found.relowner::regrole, pg_has_role(found.relowner, 'USAGE'),
           CASE WHEN coalesce(has_schema_privilege(to_regnamespace('belay_store'), 'CREATE'),
                              has_database_privilege(current_database(), 'CREATE')) THEN 'belay_store'
                WHEN has_schema_privilege(current_schema(), 'CREATE') THEN quote_ident(current_schema()) END
    FROM (SELECT) one LEFT JOIN pg_class found ON relname = 'belay_store_marks' AND relkind = 'r' AND relpersistence = 'p'
    ORDER BY found.oid LIMIT 1)sql";

Failure unfit(const QString& message)
{
    return {.verdict = Error{ErrorCode::Configuration, message}};
}

/// 0 if the database has no store.
qint64 formatOf(PostgresDatabase& database)
{
    // Unlike to_regclass, this sees what was committed while the transaction waited for a lock.
    if (database.integer("SELECT count(*) FROM pg_class WHERE relname = 'belay_store_marks' "
                         "AND relnamespace = to_regnamespace(?)",
                         database.schema())
        == 0)
        return 0;
    const qint64 format = database.integer("SELECT marks.format FROM marks");
    if (const Result<> known = checkFormat(format, "The store on PostgreSQL"); !known)
        throw Failure{.verdict = known.error()};
    return format;
}

void refuseToBePublished(Database& database)
{
    if (Statement found = database.prepare("SELECT pubname FROM pg_publication WHERE puballtables"); found.next()) {
        throw unfit(QString("The publication %1 would carry Belay's store off, and halt each subscriber that lacks its "
                            "tables. Give the store a database of its own.")
                        .arg(found.text(0)));
    }
}

} // namespace

QStringList ownTableNames()
{
    return tableNamesIn(ownTables);
}

QString schemaForStore(Link& link)
{
    const Link::Reply reply = link.exchange({{placesQuery}});
    const auto cell = [&reply](int column) { return QString::fromUtf8(PQgetvalue(reply.get(), 0, column)); };
    if (cell(0) != "UTF8")
        throw unfit(QString("Belay's store needs a database in UTF8, and %1 is in %2.").arg(cell(2), cell(0)));
    if (cell(5) == "f") {
        throw unfit(QString("The store in the database %1 belongs to the role %2. Connect as that role, or give this "
                            "workspace a database of its own.")
                        .arg(cell(2), cell(4)));
    }
    if (cell(3).isEmpty() && cell(6).isEmpty()) {
        throw unfit(QString("The role %1 cannot make the tables of Belay's store. As the owner of the database %2, "
                            "run: CREATE SCHEMA IF NOT EXISTS belay_store; GRANT ALL ON SCHEMA belay_store TO %1;")
                        .arg(cell(1), cell(2)));
    }
    return cell(3).isEmpty() ? cell(6) : cell(3);
}

bool holdsStore(PostgresDatabase& database)
{
    if (formatOf(database) == 0)
        return false;
    requireNotMoved(database);
    return true;
}

void requireNotMoved(Database& database)
{
    if (database.integer("SELECT is_moved FROM marks") == 1)
        throw unfit(R"(The store has been moved out of this database. Correct "store" in belay.json.)");
}

void layOut(PostgresDatabase& database)
{
    const qint64 latest = std::ssize(formatScripts());
    if (formatOf(database) == latest)
        return;
    database.begin(Database::Access::Write);
    database.run("SELECT pg_advisory_xact_lock(hashtextextended('belay_store', 0))");
    // Taking a table's lock makes the server forget that a schema did not exist.
    database.run("LOCK pg_catalog.pg_namespace IN ACCESS SHARE MODE");
    const qint64 found = formatOf(database);
    if (database.integer("SELECT to_regnamespace(?) IS NULL", database.schema()) == 1)
        database.runScript("CREATE SCHEMA belay_store");
    if (found == 0) {
        refuseToBePublished(database);
        database.runScript(ownTables);
    }
    for (const char* script : formatScripts().subspan(static_cast<std::size_t>(found)))
        database.runScript(script);
    database.run("UPDATE marks SET format = ?", latest);

    QStringList steps;
    for (Statement step = database.prepare(closingSteps); step.next();)
        steps << step.text(0);
    database.runVerbatim(steps.join("; ").toUtf8());
    database.commit();
}

} // namespace belay::store
