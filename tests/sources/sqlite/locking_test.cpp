#include "tests/sources/sqlite/fixture.h"

#include <QScopeGuard>

#include <sqlite3.h>

#include <future>
#include <thread>

using namespace belay;
using namespace belay::test;

class LockingTest : public QObject
{
    Q_OBJECT

    static constexpr auto counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

    /// Whether the statement finds the database locked, if it does not wait.
    static bool isLockedFor(const QString& path, const char* sql)
    {
        sqlite3* handle = nullptr;
        sqlite3_open(qPrintable(path), &handle);
        const auto close = qScopeGuard([handle] { sqlite3_close(handle); });
        return sqlite3_exec(handle, sql, nullptr, nullptr, nullptr) == SQLITE_BUSY;
    }

private slots:
    void aPreviewGivesUpTheWriteLockAtItsLimit()
    {
        Fixture shop("CREATE TABLE t (a)", {}, {.queryTime = patience, .lockTime = Milliseconds(100)});
        VERIFY_ERROR(shop.preview(counting + QString("INSERT INTO t SELECT max(i) FROM n")), ErrorCode::Timeout,
                     "locked for more than 0.1 s");
        QVERIFY(!isLockedFor(shop.path, "INSERT INTO t VALUES (1)"));
    }

    void anExecutionHasNoSuchLimit()
    {
        Fixture shop("CREATE TABLE t (a)");
        const Plan plan = Fixture::edit({"INSERT INTO t VALUES (1)"});
        const auto hasty = must(openSource({.url = "sqlite:" + shop.path}, {.queryTime = patience, .lockTime = {}}));
        QCOMPARE(outline(hasty->execute({"a"}, plan, must(shop.source->preview(plan)).changes)), "written");
    }

    void aWriterGetsInBetweenPreviews()
    {
        Fixture shop("CREATE TABLE t (a)", {}, {.queryTime = patience, .lockTime = Milliseconds(300)});
        const auto previewAgainAndAgain = [&shop](const std::stop_token& stop) {
            const Plan endless{.effects = {counting + QString("INSERT INTO t SELECT max(i) FROM n")}, .stop = stop};
            while (!stop.stop_requested())
                std::ignore = shop.source->preview(endless);
        };
        const std::jthread first(previewAgainAndAgain);
        const std::jthread second(previewAgainAndAgain);
        QVERIFY(waitUntil([&] { return isLockedFor(shop.path, "BEGIN IMMEDIATE"); }));
        shop.other.run("INSERT INTO t VALUES (1)");
        QCOMPARE(shop.rows("SELECT a FROM t"), json("[[1]]"));
    }

    void readsGiveWayToAWriterAndTryAgain()
    {
        Fixture shop("CREATE TABLE t (a); INSERT INTO t VALUES (0)");
        std::stop_source stop;
        // It ends only once it sees what the writer wrote.
        const Read read{.sql = counting + QString("SELECT a FROM n CROSS JOIN t WHERE a = i LIMIT 1"),
                        .stop = stop.get_token()};
        std::array<std::future<Result<Rows>>, 3> answers;
        for (auto& answer : answers)
            answer = std::async(std::launch::async, [&] { return shop.source->read(read); });
        const auto end = qScopeGuard([&stop] { stop.request_stop(); });
        QVERIFY(waitUntil([&] { return isLockedFor(shop.path, "BEGIN EXCLUSIVE"); }));
        shop.other.run("UPDATE t SET a = 7");
        for (auto& answer : answers)
            QCOMPARE(Json(must(answer.get()).rows), json("[[7]]"));
    }

    void aPreviewThatWaitsForItsTurnCanBeCancelled()
    {
        Fixture shop("CREATE TABLE t (a)");
        const std::jthread first([&shop](const std::stop_token& stop) {
            std::ignore = shop.source->preview(
                {.effects = {counting + QString("INSERT INTO t SELECT max(i) FROM n")}, .stop = stop});
        });
        QVERIFY(waitUntil([&] { return isLockedFor(shop.path, "BEGIN IMMEDIATE"); }));
        std::stop_source stop;
        stop.request_stop();
        VERIFY_ERROR(shop.source->preview({.effects = {"INSERT INTO t VALUES (1)"}, .stop = stop.get_token()}),
                     ErrorCode::Conflict, "cancelled");
    }
};

BELAY_TEST(LockingTest)
#include "locking_test.moc"
