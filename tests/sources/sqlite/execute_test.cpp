#include "tests/sources/sqlite/fixture.h"

#include <QFile>
#include <QScopeGuard>

#include <atomic>
#include <csignal>
#include <sys/resource.h>
#include <thread>

using namespace belay;
using namespace belay::test;

class ExecuteTest : public QObject
{
    Q_OBJECT

    static constexpr auto depots = R"(
        CREATE TABLE stock (site TEXT PRIMARY KEY, units INTEGER, note TEXT UNIQUE);
        INSERT INTO stock VALUES ('DEP-1', 10, NULL), ('UNIT-1', 0, NULL), ('UNIT-2', 0, NULL);)";

    static Plan transfer(int units)
    {
        return {{{"The depot has enough", "SELECT units >= :units FROM stock WHERE site = 'DEP-1'"}},
                {"UPDATE stock SET units = units - :units WHERE site = 'DEP-1'",
                 "UPDATE stock SET units = units + :units WHERE site = 'UNIT-1'"},
                {{"units", units}}};
    }

    static Json units(Fixture& shop) { return shop.other.value("SELECT group_concat(units) FROM stock"); }

private slots:
    void aStaleActionLeavesTheFileAsItWas()
    {
        Fixture shop(depots);
        const RowChanges approved = must(shop.source->preview(transfer(2))).changes;
        shop.other.run("UPDATE stock SET units = 3 WHERE site = 'DEP-1'");
        const QByteArray file = readFile(shop.path);
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, transfer(2), approved)), "stale: ");
        QCOMPARE(readFile(shop.path), file);
    }

    void aTriggerOnTheReceiptsDoesNotFire()
    {
        Fixture shop(depots);
        const auto run = [&](const QString& id) {
            return outline(shop.source->execute({id}, transfer(1), must(shop.source->preview(transfer(1))).changes));
        };
        QCOMPARE(run("a"), "written");
        shop.other.run("CREATE TRIGGER t AFTER UPDATE ON belay_receipts BEGIN DELETE FROM stock; END");
        QCOMPARE(run("b"), "written");
        QCOMPARE(units(shop), Json("8,2,0"));
    }

    void aLockedDatabaseIsUnavailableUntilItIsFree_data()
    {
        QTest::addColumn<QString>("lock");
        QTest::newRow("by a writer") << "BEGIN IMMEDIATE";
        QTest::newRow("by a reader, at the commit") << "BEGIN; SELECT * FROM stock";
    }

    void aLockedDatabaseIsUnavailableUntilItIsFree()
    {
        QFETCH(QString, lock);
        Fixture shop(depots);
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        const auto impatient = must(openSource({.url = "sqlite:" + shop.path}, {.queryTime = Milliseconds(300)}));
        shop.other.run(lock);
        const Execution outcome = impatient->execute({"a"}, transfer(1), approved);
        VERIFY_CONTAINS(outline(outcome), "unavailable: ");
        QVERIFY(!std::get<execution::Unavailable>(outcome).mayHaveWritten);
        shop.other.run("ROLLBACK");
        QCOMPARE(units(shop), Json("10,0,0"));
        QCOMPARE(outline(shop.source->execute({"a"}, transfer(1), approved)), "written");
    }

    void aFileThatCannotBeWrittenIsUnavailable()
    {
        Fixture shop(depots);
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        // A later write version makes a file read-only, even for root.
        QByteArray file = readFile(shop.path);
        file[18] = 3;
        writeFile(shop.path, file);
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, transfer(1), approved)), "is read-only. Give Belay");
        QCOMPARE(shop.rows("SELECT count(*) FROM stock"), json("[[3]]"));

        QVERIFY(QFile::remove(shop.path));
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, transfer(1), approved)), "does not exist");
        QVERIFY(!QFile::exists(shop.path));
    }

    void aDiskWithoutRoomLosesNothing()
    {
        Fixture shop(depots);
        const Plan plan = Fixture::edit({"INSERT INTO stock VALUES ('big', 1, zeroblob(500000))"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        const Execution outcome = [&] {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{100'000, usual.rlim_max};
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &tight);
            const auto restore = qScopeGuard([&] {
                setrlimit(RLIMIT_FSIZE, &usual);
                std::signal(SIGXFSZ, handler);
            });
            return shop.source->execute({"a"}, plan, approved);
        }();
        VERIFY_CONTAINS(outline(outcome), "space");
        QVERIFY(std::get<execution::Unavailable>(outcome).mayHaveWritten);
        QVERIFY(!must(shop.source->receipt({"a"})));
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
    }

    void aCommitThatWasCutShortIsRolledBack()
    {
        Fixture shop(depots);
        // The files as a program leaves them when it dies with part of its change written.
        shop.other.run("PRAGMA synchronous = FULL; PRAGMA cache_size = 1; BEGIN; UPDATE stock SET units = 99;"
                       "INSERT INTO stock VALUES ('big', 1, zeroblob(500000))");
        const QString copy = shop.folder.filePath("copy.db");
        QVERIFY(QFile::copy(shop.path, copy) && QFile::copy(shop.path + "-journal", copy + "-journal"));
        const auto source = must(openSource({.url = "sqlite:" + copy}, {}));
        QCOMPARE(Json(must(source->read({"SELECT sum(units) FROM stock"})).rows), json("[[10]]"));
        QVERIFY(!QFile::exists(copy + "-journal"));
    }

    void manyThreadsAndAnotherWriter_data()
    {
        QTest::addColumn<QString>("journal");
        QTest::newRow("rollback journal") << "delete";
        QTest::newRow("write-ahead log") << "wal";
    }

    void manyThreadsAndAnotherWriter()
    {
        QFETCH(QString, journal);
        Fixture shop(QString("PRAGMA journal_mode = %1; %2").arg(journal, depots));
        const RowChanges approved = must(shop.source->preview(transfer(1))).changes;
        std::atomic<int> written = 0;
        std::atomic<int> balanced = 0;
        std::vector<std::thread> threads;
        threads.emplace_back([&] {
            for (int round = 0; round < 50; ++round)
                shop.other.run("UPDATE stock SET units = units + 1 WHERE site = 'UNIT-2'");
        });
        for (int thread = 0; thread < 8; ++thread) {
            threads.emplace_back([&] {
                written += outline(shop.source->execute({"a"}, transfer(1), approved)) == "written" ? 1 : 0;
                must(shop.source->preview(transfer(2)));
                balanced += shop.rows("SELECT sum(units) FROM stock WHERE site <> 'UNIT-2'") == json("[[10]]") ? 1 : 0;
            });
        }
        for (std::thread& thread : threads)
            thread.join();
        QCOMPARE(written.load(), 8);
        QCOMPARE(balanced.load(), 8);
        QCOMPARE(units(shop), Json("9,1,50"));
        QCOMPARE(Database(shop.path).value("PRAGMA journal_mode"), Json(journal));
    }
};

BELAY_TEST(ExecuteTest)
#include "execute_test.moc"
