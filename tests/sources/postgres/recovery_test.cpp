#include "tests/sources/postgres/cutter.h"
#include "tests/sources/postgres/shop.h"

#include <QLocalServer>

#include <future>

using namespace belay;
using namespace belay::test;

class RecoveryTest : public QObject
{
    Q_OBJECT

    static constexpr auto sales = "CREATE TABLE sales (id serial PRIMARY KEY, units int);";

    PostgresServer m_server;
    const Plan m_sell{.effects = {"INSERT INTO sales (units) VALUES (1)"}};

    static bool waitForWaiting(PostgresClient& client, int sessions)
    {
        return waitUntil([&] { return client.value("SELECT count(*) FROM pg_locks WHERE NOT granted") == sessions; });
    }

private slots:
    void aCutAtAnyStepLeavesExactlyOneChange_data()
    {
        QTest::addColumn<bool>("arrives");
        QTest::newRow("the request is lost") << false;
        QTest::newRow("the reply is lost") << true;
    }

    void aCutAtAnyStepLeavesExactlyOneChange()
    {
        QFETCH(bool, arrives);
        Shop shop(m_server, sales);
        Cutter cutter(m_server.socketFolder());
        const auto source = must(openSource({.url = m_server.url("belay", cutter.folder())}, {}));
        const RowChanges approved = must(source->preview(m_sell)).changes;
        int uncertain = 0;
        for (int step = 0;; ++step) {
            const ActionId id{QString::number(step)};
            cutter.cutAt(step, arrives ? Cutter::Loss::Reply : Cutter::Loss::Request);
            const Execution first = source->execute(id, m_sell, approved);
            if (cutter.cutRequest().isEmpty())
                break;
            const bool ran = must(shop.source->receipt(id)).has_value();
            const auto* cut = std::get_if<execution::Unavailable>(&first);
            QVERIFY2(cut, qPrintable(outline(first)));
            QCOMPARE(ran, cut->mayHaveWritten && arrives);
            uncertain += cut->mayHaveWritten ? 1 : 0;
            const Execution again = source->execute(id, m_sell, approved);
            QCOMPARE(outline(again), "written");
            QCOMPARE(shop.other.value("SELECT count(*) FROM sales"), Json(step + 1));
            QCOMPARE(std::get<execution::Written>(again).changes.at(0).key["id"],
                     shop.other.value("SELECT max(id) FROM sales"));
        }
        QCOMPARE(uncertain, 1);
    }

    void aReceiptIsNotMissedWhileItsTransactionIsOpen()
    {
        Shop shop(m_server, sales + trigger("AFTER INSERT ON sales", "PERFORM pg_advisory_xact_lock(1)"), {},
                  unhurried);
        const RowChanges approved = must(shop.source->preview(m_sell)).changes;
        const auto execute = [&] { return outline(shop.source->execute({"a"}, m_sell, approved)); };
        shop.other.run("SELECT pg_advisory_lock(1)");
        auto first = std::async(std::launch::async, execute);
        QVERIFY(waitForWaiting(shop.other, 1));
        auto second = std::async(std::launch::async, execute);
        auto receipt = std::async(std::launch::async, [&] { return must(shop.source->receipt({"a"})).has_value(); });
        QVERIFY(waitForWaiting(shop.other, 3));
        shop.other.run("SELECT pg_advisory_unlock(1)");
        QVERIFY(receipt.get());
        QCOMPARE(first.get() + second.get(), "writtenwritten");
        QCOMPARE(shop.other.value("SELECT count(*) FROM sales"), Json(1));
    }

    void twoActionsCannotEachPassACheckThatTheOtherBreaks()
    {
        Shop shop(m_server, sales + trigger("AFTER INSERT ON sales", "PERFORM pg_advisory_xact_lock_shared(1)"), {},
                  unhurried);
        const Plan plan{{{"Nothing is sold yet", "SELECT count(*) = 0 FROM sales"}}, m_sell.effects};
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        const auto execute = [&](const char* id) { return outline(shop.source->execute({id}, plan, approved)); };
        shop.other.run("SELECT pg_advisory_lock(1)");
        auto first = std::async(std::launch::async, execute, "a");
        auto second = std::async(std::launch::async, execute, "b");
        QVERIFY(waitForWaiting(shop.other, 2));
        shop.other.run("SELECT pg_advisory_unlock(1)");
        VERIFY_CONTAINS(first.get() + second.get(), "stale: The check");
        QCOMPARE(shop.other.value("SELECT count(*) FROM sales"), Json(1));
    }

    void aWriterThatCommitsDuringTheExecutionIsNotOverwritten()
    {
        Shop shop(m_server, sales + QString("INSERT INTO sales VALUES (1, 10), (2, 10)"), {}, unhurried);
        const Plan plan{.effects = {"UPDATE sales SET units = units - 1 WHERE id = 1"}};
        // A preview takes no lock that an open writer of other rows would be in the way of.
        shop.other.run("BEGIN; UPDATE sales SET units = 0 WHERE id = 2");
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        PostgresClient superuser(m_server.url("postgres"));
        QCOMPARE(
            superuser.value("SELECT count(*) FROM pg_stat_activity WHERE usename = 'belay' AND xact_start IS NOT NULL"),
            Json(0));

        shop.other.run("UPDATE sales SET units = 5 WHERE id = 1");
        auto outcome = std::async(std::launch::async, [&] { return shop.source->execute({"a"}, plan, approved); });
        QVERIFY(waitForWaiting(superuser, 1));
        shop.other.run("COMMIT");
        VERIFY_CONTAINS(outline(outcome.get()), "units is now 5, not 10");
    }

    void aServerThatIsGoneIsUnavailable()
    {
        const QTemporaryDir empty;
        const auto source = must(openSource({.url = m_server.url("belay:hunter2", empty.path())}, {}));
        const Execution outcome = source->execute({"a"}, m_sell, {});
        VERIFY_CONTAINS(outline(outcome), "unavailable: The PostgreSQL server cannot be used");
        QVERIFY(!outline(outcome).contains("hunter2") && !std::get<execution::Unavailable>(outcome).mayHaveWritten);
    }

    void theSecondHostIsTriedWhenTheFirstHangs()
    {
        const Shop shop(m_server, sales);
        const QTemporaryDir folder("/tmp/belay-mute-XXXXXX");
        QLocalServer mute;
        QVERIFY(mute.listen(folder.filePath(".s.PGSQL.5432")));
        const QString url = m_server.url("belay", folder.path() + ',' + m_server.socketFolder()) + "&connect_timeout=5";
        VERIFY_OK(must(openSource({.url = url}, unhurried))->describe());
    }

    void receiptsAreNotMadeWhereAPublicationWouldCarryThemOff_data()
    {
        QTest::addColumn<QString>("tables");
        QTest::newRow("of all tables") << "ALL TABLES";
        QTest::newRow("of a schema") << "TABLES IN SCHEMA public";
    }

    void receiptsAreNotMadeWhereAPublicationWouldCarryThemOff()
    {
        QFETCH(QString, tables);
        Shop shop(m_server, sales);
        const RowChanges approved = must(shop.source->preview(m_sell)).changes;
        PostgresClient superuser(m_server.url("postgres"));
        superuser.run("CREATE PUBLICATION mirror FOR " + tables);
        const auto drop = qScopeGuard([&superuser] { superuser.run("DROP PUBLICATION mirror"); });
        VERIFY_ERROR(shop.source->preview(m_sell), ErrorCode::Configuration, "The publication mirror");
        VERIFY_CONTAINS(shop.advice(), "The publication mirror");
        const QString held = outline(shop.source->execute({"a"}, m_sell, approved));
        QCOMPARE(shop.other.value("SELECT to_regclass('belay_receipts')"), Json());
        shop.other.run(held.section("run: ", 1));
        QCOMPARE(outline(shop.source->execute({"a"}, m_sell, approved)), "written");
    }

    void receiptsThatCannotBeTrustedHoldTheAction()
    {
        Shop shop(m_server, sales);
        const RowChanges approved = must(shop.source->preview(m_sell)).changes;
        shop.other.run("REVOKE CREATE ON SCHEMA public FROM belay");
        VERIFY_ERROR(shop.source->preview(m_sell), ErrorCode::Configuration, "The role cannot make the table");
        const QString held = outline(shop.source->execute({"a"}, m_sell, approved));
        VERIFY_CONTAINS(held, "unavailable: The role cannot make the table");
        shop.other.run(held.section("run: ", 1));
        QCOMPARE(outline(shop.source->execute({"a"}, m_sell, approved)), "written");
        shop.other.run(trigger("AFTER UPDATE ON belay_receipts", "DELETE FROM sales"));
        VERIFY_CONTAINS(outline(shop.source->execute({"b"}, m_sell, approved)), "has a trigger");
    }
};

BELAY_TEST(RecoveryTest)
#include "recovery_test.moc"
