#include "tests/sources/postgres/shop.h"

#include <future>
#include <thread>

using namespace belay;
using namespace belay::test;

/// A preview is a guest in somebody's production database.
class GuestTest : public QObject
{
    Q_OBJECT

    static constexpr auto stock = "CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 0), (2, 0);";

    PostgresServer m_server;

    /// `send()` adds a row to `sent` over a connection of its own.
    void installWayOut(Shop& shop, const QString& more)
    {
        PostgresClient(m_server.url("postgres"))
            .run(QString("CREATE EXTENSION dblink; CREATE FUNCTION send() RETURNS text SECURITY DEFINER RETURN "
                         "dblink_exec('%1', 'INSERT INTO sent VALUES (1)')")
                     .arg(m_server.url("owner")));
        shop.other.run("CREATE TABLE sent (n int);" + more);
    }

    static bool waitUntilAsleep(PostgresClient& superuser)
    {
        return waitUntil(
            [&] { return superuser.value("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == 1; });
    }

private slots:
    void aWayOutOfTheTransactionIsRefused_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effect");
        const auto row = [](const char* name, const QString& schema, const char* effect) {
            QTest::newRow(name) << schema << effect;
        };
        const QString child = "CREATE TABLE c (k int REFERENCES t ON DELETE CASCADE); INSERT INTO c VALUES (1);";
        row("a trigger", trigger("AFTER UPDATE OF v ON t", "PERFORM send()"), "UPDATE t SET v = 1");
        row("a cascade's trigger", child + trigger("BEFORE DELETE ON c", "PERFORM send()"), "DELETE FROM t");
        row("a trigger's trigger",
            child + trigger("AFTER UPDATE ON t", "INSERT INTO c VALUES (1)")
                + trigger("AFTER INSERT ON c", "EXECUTE 'SELECT send()'"),
            "UPDATE t SET v = 1");
        row("a default", "CREATE TABLE d (k int, v text DEFAULT send())", "INSERT INTO d VALUES (1)");
        row("a check", "CREATE TABLE d (k int CHECK (send() <> ''))", "INSERT INTO d VALUES (1)");
        row("a rule", "CREATE RULE r AS ON DELETE TO t DO ALSO SELECT send()", "DELETE FROM t");
        row("a view", "CREATE VIEW w AS SELECT length(send()) AS n", "UPDATE t SET v = n FROM w");
        row("the statement", "", "UPDATE t SET v = length(send())");
    }

    void aWayOutOfTheTransactionIsRefused()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effect);
        Shop shop(m_server, stock);
        installWayOut(shop, schema);
        const Plan plan{.effects = {effect}};
        VERIFY_ERROR(shop.source->preview(plan), ErrorCode::Refused, "preview_may_call");
        QCOMPARE(shop.other.value("SELECT count(*) FROM sent"), Json(0));
        shop.config.previewMayCall = {"send"};
        shop.reopen();
        VERIFY_OK(shop.source->preview(plan));
        QVERIFY(shop.other.value("SELECT count(*) FROM sent") > 0);
    }

    void aWriteThatCannotReachItIsNot()
    {
        Shop shop(m_server, stock);
        installWayOut(shop, trigger("AFTER DELETE OR UPDATE OF k ON t", "PERFORM send()"));
        QCOMPARE(must(shop.preview("UPDATE t SET v = 1")).whyIrreversible, "");
        VERIFY_CONTAINS(must(shop.preview("INSERT INTO t VALUES (3)")).whyIrreversible, "dblink_exec()");
        QCOMPARE(shop.other.value("SELECT count(*) FROM sent"), Json(0));
        VERIFY_CONTAINS(shop.advice(), "Updates of and deletes from t would be refused. This can reach dblink_exec()");
        VERIFY_CONTAINS(shop.advice(), "Inserts into t could not be undone.");
    }

    void itDoesNotUseUpASequence_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<int>("mostIds");
        const QString many = "generate_series(1, 30000) g";
        const std::map<QString, QString> statements{
            {"an insert", "INSERT INTO s (v) SELECT g FROM " + many},
            {"an upsert that passes over its rows",
             "INSERT INTO s (v) SELECT 0 FROM " + many + " ON CONFLICT DO NOTHING"},
            {"a view", "INSERT INTO w (v) SELECT g FROM " + many},
            {"a WITH",
             "WITH a AS (UPDATE t SET v = 1 WHERE k = 1 RETURNING k), b AS (INSERT INTO s (v) SELECT k + g FROM a, "
                 + many + ") SELECT 1"},
            {"MERGE", "MERGE INTO s USING " + many + " ON v = g WHEN NOT MATCHED THEN INSERT (v) VALUES (g)"},
            {"a trigger's log", "WITH a AS (UPDATE big SET v = 1) SELECT 1"},
            {"many statements", QString("INSERT INTO s (v) SELECT NULL FROM generate_series(1, 300);").repeated(50)}};
        for (const auto& [name, sql] : statements) {
            QTest::addRow("%s, with few ids left", qPrintable(name)) << "smallserial" << sql << 330;
            QTest::addRow("%s, with plenty", qPrintable(name)) << "bigserial" << sql << 1002;
        }
    }

    void itDoesNotUseUpASequence()
    {
        QFETCH(QString, type);
        QFETCH(QString, sql);
        QFETCH(int, mostIds);
        Shop shop(m_server,
                  stock
                      + QString("CREATE TABLE s (id %1 PRIMARY KEY, v int UNIQUE); INSERT INTO s (v) VALUES (0);"
                                "CREATE VIEW w AS TABLE s; CREATE TABLE big AS SELECT generate_series(1, 5000) v;")
                            .arg(type)
                      + trigger("AFTER UPDATE ON big", "INSERT INTO s DEFAULT VALUES"),
                  {}, {.proposalRows = 1000});
        VERIFY_ERROR(shop.preview(sql), ErrorCode::LimitExceeded, mostIds < 1000 ? "s_id_seq has only" : "limit of 1");
        QVERIFY(shop.other.value("SELECT last_value FROM s_id_seq") <= mostIds);
    }

    void allItsTrialsTogetherKeepWithinTheLimit_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<bool>("fits");
        const QString insert = "INSERT INTO s (v) SELECT generate_series(1, %1)";
        const QString update = "UPDATE big SET v = -v WHERE v <= %1";
        QTest::newRow("an insert") << insert.arg(500) << true;
        QTest::newRow("a larger insert") << insert.arg(501) << false;
        QTest::newRow("a log, with the undo") << update.arg(333) << true;
        QTest::newRow("a longer log") << update.arg(334) << false;
        QTest::newRow("a trigger's 100 rows") << "UPDATE t SET v = 100 WHERE k = 1" << true;
        QTest::newRow("a trigger's 600 rows") << "UPDATE t SET v = 600 WHERE k = 1" << false;
    }

    void allItsTrialsTogetherKeepWithinTheLimit()
    {
        QFETCH(QString, sql);
        QFETCH(bool, fits);
        Shop shop(m_server,
                  stock
                      + QString("CREATE TABLE s (id bigserial PRIMARY KEY, v int); INSERT INTO s (v) VALUES (0);"
                                "CREATE TABLE big AS SELECT generate_series(1, 500) v;")
                      + trigger("AFTER UPDATE ON big", "INSERT INTO s DEFAULT VALUES")
                      + trigger("AFTER UPDATE ON t", "INSERT INTO s (v) SELECT generate_series(1, NEW.v)"),
                  {}, {.proposalRows = 1000});
        if (fits)
            QCOMPARE(must(shop.preview(sql)).whyIrreversible, "");
        else
            VERIFY_ERROR(shop.preview(sql), ErrorCode::LimitExceeded, "limit of 1,000 ids");
        QVERIFY(shop.other.value("SELECT last_value - 1 FROM s_id_seq") <= 1000);
    }

    void aTriggerThatDrawsIdsWithoutEndIsStopped()
    {
        Shop shop(m_server,
                  stock + QString("CREATE TABLE s (id bigserial PRIMARY KEY);")
                      + trigger("AFTER UPDATE ON t", "LOOP INSERT INTO s DEFAULT VALUES; END LOOP"),
                  {}, unhurried);
        VERIFY_ERROR(shop.preview("UPDATE t SET v = 7 WHERE k = 1"), ErrorCode::LimitExceeded, "s_id_seq");
    }

    void itGivesUpWhenItKeepsAnotherProgramWaiting()
    {
        Shop shop(m_server, stock + trigger("AFTER UPDATE ON t", "PERFORM pg_sleep(NEW.v)"), {}, unhurried);
        auto preview =
            std::async(std::launch::async, [&shop] { return shop.preview("UPDATE t SET v = 100 WHERE k = 1"); });
        PostgresClient superuser(m_server.url("postgres"));
        QVERIFY(waitUntilAsleep(superuser));
        shop.other.run("DELETE FROM t");
        VERIFY_ERROR(preview.get(), ErrorCode::Unavailable, "kept another program waiting");
    }

    void whereItCannotLookItEndsSoon()
    {
        const Shop shop(m_server, stock + trigger("AFTER UPDATE ON t", "PERFORM pg_sleep(100)"), {},
                        {.queryTime = unhurried.queryTime, .lockTime = std::chrono::seconds(1)});
        PostgresClient superuser(m_server.url("postgres"));
        QVERIFY(waitUntil(
            [&] { return superuser.value("SELECT count(*) FROM pg_stat_activity WHERE usename = 'belay'") == 0; }));
        superuser.run("ALTER ROLE belay CONNECTION LIMIT 1");
        const Result<Preview> preview = shop.preview("UPDATE t SET v = 1");
        superuser.run("ALTER ROLE belay CONNECTION LIMIT -1");
        VERIFY_ERROR(preview, ErrorCode::Unavailable, "no second connection");
    }

    void theApplicationIsNeverADeadlocksVictim()
    {
        Shop shop(m_server, stock, {}, unhurried);
        PostgresClient superuser(m_server.url("postgres"));
        shop.other.run("BEGIN; UPDATE t SET v = 5 WHERE k = 2");
        auto preview = std::async(std::launch::async, [&shop] { return shop.preview("UPDATE t SET v = v + 1"); });
        QVERIFY(waitUntil([&] { return superuser.value("SELECT count(*) FROM pg_locks WHERE NOT granted") == 1; }));
        // The preview now has the first row, and waits for the second. It lets go by itself, with no deadlock found.
        shop.other.run("UPDATE t SET v = 5 WHERE k = 1; COMMIT");
        QCOMPARE(outline(must(preview.get()).changes), "update t 1: v 5>6; update t 2: v 5>6");
    }

    void aCounterThatIsNeverStillDoesNotStopAChange()
    {
        Shop shop(
            m_server,
            "CREATE TABLE tally (n int); INSERT INTO tally VALUES (0); ALTER TABLE tally ADD k serial PRIMARY KEY;"
            "CREATE TABLE post (id serial PRIMARY KEY, mine boolean);"
                + trigger("AFTER INSERT ON post",
                          "IF NEW.mine THEN PERFORM pg_sleep(0.05); END IF; UPDATE tally SET n = n + 1"),
            {}, unhurried);
        RowChanges written;
        {
            const std::jthread site([this](const std::stop_token& stop) {
                for (PostgresClient client(m_server.url("owner")); !stop.stop_requested();)
                    client.run("INSERT INTO post (mine) VALUES (false)");
            });
            QVERIFY(waitUntil([&shop] { return shop.other.value("SELECT n FROM tally") > 0; }));
            written = shop.carryOut(Fixture::edit({"INSERT INTO post (mine) VALUES (true)"}));
        }
        QCOMPARE(written.at(1).relative, QStringList{"n"});
        QCOMPARE(shop.other.value("SELECT count(*) FROM post WHERE mine"), Json(1));
        QCOMPARE(shop.other.value("SELECT n FROM tally"), shop.other.value("SELECT count(*) FROM post"));
    }
};

BELAY_TEST(GuestTest)
#include "guest_test.moc"
