#include "app/engine/store/location/location.h"
#include "tests/support/postgres/postgres_server.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

const QString diesAtCommit = R"(
    CREATE FUNCTION belay_store.die() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); RETURN NEW; END';
    CREATE CONSTRAINT TRIGGER die AFTER UPDATE ON belay_store.belay_store_counter INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION belay_store.die())";

} // namespace

/// What only a store on PostgreSQL has to cope with.
class PostgresStoreTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    PostgresClient m_superuser{m_server.url("postgres")};
    QTemporaryDir m_folder;
    StoreLocation m_location;

    static Result<> addEvent(Store& store, qint64 number)
    {
        Change change{.events = {Event{.type = EventType::MemoryCleared, .details = Json::object()}}};
        return store.commit(change, {}, number, currentTime());
    }

    Json schemaOfStore()
    {
        return m_superuser.value(
            "SELECT relnamespace::regnamespace FROM pg_class WHERE relname = 'belay_store_events'");
    }

    void endConnections()
    {
        const QString others = " FROM pg_stat_activity WHERE usename = 'keeper'";
        m_superuser.run("SELECT pg_terminate_backend(pid)" + others);
        QVERIFY(waitUntil([&] { return m_superuser.value("SELECT count(*)" + others) == 0; }));
    }

    static Result<> stay() { return Done{}; }

private slots:
    void init()
    {
        m_location = {m_folder.path(), m_server.newStore()};
        m_server.reset("CREATE TABLE events (own int)");
    }

    void itHasASchemaOfItsOwnThatDefaultPrivilegesDoNotOpen()
    {
        m_superuser.run("ALTER DEFAULT PRIVILEGES FOR ROLE keeper GRANT SELECT ON TABLES TO PUBLIC, reader");
        QVERIFY(!must(readStore(m_location)));
        VERIFY_OK(openStore(m_location));
        QCOMPARE(schemaOfStore(), "belay_store");
        QCOMPARE(m_superuser.value("SELECT count(*) FROM pg_class WHERE relname ~ '^belay_store' AND relkind = 'r' "
                                   "AND has_table_privilege('reader', oid, 'SELECT')"),
                 0);
        VERIFY_ERROR(openStore({m_folder.path(), m_server.url("belay")}), ErrorCode::Configuration, "the role keeper");
    }

    void aRoleThatMayMakeNoSchemaUsesItsCurrentOne()
    {
        m_superuser.run("REVOKE CREATE ON DATABASE shop FROM keeper");
        VERIFY_ERROR(openStore(m_location), ErrorCode::Configuration, "GRANT ALL ON SCHEMA belay_store TO keeper");
        m_superuser.run("GRANT CREATE ON SCHEMA public TO keeper");
        VERIFY_OK(addEvent(*must(openStore(m_location)), 1));
        QCOMPARE(schemaOfStore(), "public");
        m_superuser.run("GRANT CREATE ON DATABASE shop TO keeper");
        QCOMPARE(must(must(openStore(m_location))->lastNumber()), 1);
    }

    void serversThatStartTogetherMakeOneStore()
    {
        std::vector<std::future<Result<>>> starts(4);
        for (auto& start : starts) {
            start = std::async(std::launch::async, [this] {
                store::PostgresDatabase database(m_location.url, 3min);
                return PostgresStore::makeReady(database);
            });
        }
        for (auto& start : starts)
            VERIFY_OK(start.get());
    }

    void aNewerFormatIsRefused()
    {
        VERIFY_OK(openStore(m_location));
        m_superuser.run("UPDATE belay_store.belay_store_marks SET format = 99");
        VERIFY_ERROR(openStore(m_location), ErrorCode::Incompatible, "format 99");
    }

    void aFenceStopsTheWholeCommit()
    {
        const auto fence = [](store::Database& database) {
            database.require({.verdict = Error{ErrorCode::Conflict, "Deposed."}},
                             "SELECT 1 FROM lease WHERE epoch = 0");
        };
        const auto opened = must(openStore(m_location, fence));
        VERIFY_OK(addEvent(*opened, 1));
        m_superuser.run("UPDATE belay_store.belay_store_lease SET epoch = 1");
        VERIFY_ERROR(addEvent(*opened, 2), ErrorCode::Conflict, "Deposed.");
        QCOMPARE(must(opened->lastNumber()), 1);
    }

    void itSaysThatItIsUnreachableAndConnectsAgain()
    {
        const auto opened = must(openStore(m_location));
        const auto history = opened->openHistory();
        VERIFY_OK(history->verify({}));
        m_superuser.run("ALTER ROLE keeper NOLOGIN");
        endConnections();
        const Result<> refused = addEvent(*opened, 1);
        const Result<AuditReport> unread = history->verify({});
        m_superuser.run("ALTER ROLE keeper LOGIN");
        VERIFY_ERROR(refused, ErrorCode::Unavailable, "unreachable");
        VERIFY_ERROR(unread, ErrorCode::Unavailable, "unreachable");
        VERIFY_OK(addEvent(*opened, 1));
        endConnections();
        VERIFY_OK(addEvent(*opened, 2));
        QCOMPARE(must(history->verify({})).events, 2);
    }

    void aCommitThatIsNotAnsweredIsOfUnknownOutcome()
    {
        const auto opened = must(openStore(m_location));
        m_superuser.run(diesAtCommit);
        VERIFY_ERROR(addEvent(*opened, 1), ErrorCode::Disconnected, "not known whether");
        m_superuser.run("DROP FUNCTION belay_store.die CASCADE");
        VERIFY_ERROR(addEvent(*opened, 1), ErrorCode::Disconnected, "not known whether");
    }

    void nobodyWaitsForASilentServer()
    {
        std::stop_source stop;
        const auto opened = must(openStore(m_location, {}, storePatience, stop.get_token()));
        store::PostgresDatabase hasty(m_location.url, 50ms);
        VERIFY_ERROR(hasty.attempt<qint64>([&hasty] { return hasty.integer("SELECT 1 FROM pg_sleep(2)"); }),
                     ErrorCode::Unavailable, "does not answer");
        m_superuser.run("BEGIN; LOCK belay_store.belay_store_counter");
        stop.request_stop();
        const Result<qint64> read = opened->lastNumber();
        m_superuser.run("ROLLBACK");
        VERIFY_ERROR(read, ErrorCode::Unavailable, "does not answer");
    }

    void aMoveReplacesNoOtherStoreAndRetiresTheOldOne()
    {
        const QTemporaryDir folder;
        const StoreLocation file{folder.path()};
        const StoreLocation database{folder.path(), m_location.url};
        VERIFY_ERROR(moveStore(file, database, stay), ErrorCode::NotFound, "nothing to move");
        VERIFY_OK(addEvent(*must(openStore(database)), 1));
        Change other{.events = {Event{.type = EventType::TokenRevoked, .details = Json::object()}}};
        VERIFY_OK(must(openStore(file))->commit(other, {}, 1, currentTime()));
        VERIFY_ERROR(moveStore(file, database, stay), ErrorCode::Conflict, "already holds another store");

        m_superuser.run("CREATE DATABASE second OWNER keeper");
        const StoreLocation second{folder.path(), QString(m_location.url).replace("/shop", "/second")};
        QCOMPARE(must(moveStore(database, second, stay)).audit.events, 1);
        VERIFY_ERROR(openStore(database), ErrorCode::Configuration, "has been moved");
        QCOMPARE(must(must(openStore(second))->lastNumber()), 1);
    }

    void aStoreOfFormat1MovesThereAndBack()
    {
        const auto fixture = [](const QString& name) { return readFile(sourcePath("tests/engine/format1/" + name)); };
        const QTemporaryDir folder;
        const StoreLocation file{folder.path()};
        const StoreLocation database{folder.path(), m_location.url};
        Database(file.file()).run(fixture("store.sql"));
        for (const auto& [from, to] : {std::pair(file, database), std::pair(database, file)}) {
            const AuditReport audit = must(moveStore(from, to, stay)).audit;
            QCOMPARE(audit.problem, "");
            QCOMPARE(audit.head, QString(fixture("head.txt").trimmed()));
            QCOMPARE(must(must(readStore(to))->page(ListSessions{})).items.size(), 4U);
        }
        // A copy takes every value as text.
        QCOMPARE(Database(file.file())
                     .value("SELECT count(*) FROM sqlite_schema t, pragma_table_info(t.name) c WHERE "
                            "NOT (c.\"notnull\" OR c.pk) OR c.type NOT IN ('TEXT', 'INTEGER')"),
                 0);
    }

    void aDatabaseThatWasPutBackIsKnownByTheReceipts()
    {
        Rig rig;
        rig.configure({{"store", m_location.url}});
        rig.start();
        const Action card = rig.propose("bolts", 3);
        const QString backup = rig.folder() + "/backup.db";
        const StoreLocation location{rig.folder() + "/.belay", m_location.url};
        VERIFY_OK(backUpStore(location, backup));
        rig.approve(card.id);
        rig.stop();
        QDir(must(restoreStore(backup, location)).replaced).removeRecursively();
        m_superuser.run("UPDATE belay_store.belay_store_marks SET is_backup = false");
        rig.start();
        QVERIFY(waitUntil([&] { return rig.get(GetAction{card.id}).status == ActionStatus::Executed; }));
        QCOMPARE(rig.quantityOf("bolts"), 7);
    }
};

BELAY_TEST(PostgresStoreTest)
#include "postgres_store_test.moc"
