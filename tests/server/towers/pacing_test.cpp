#include "tests/support/towers/outline.h"

using namespace belay;
using namespace belay::test;

namespace {

/// Answers only when the test says so, so that no event loop has to run.
class HeldConnection : public Connection
{
public:
    void submit(const CommandId& /*id*/, Command /*command*/, Callback<Json> /*done*/) override
    {
        abortTest("The tower sent a command.");
    }
    void fetch(Query query, Callback<Json> done) override
    {
        queries.push_back(std::move(query));
        reply = std::move(done);
    }
    [[nodiscard]] ConnectionState state() const override { return ConnectionState::Connected; }
    [[nodiscard]] std::optional<Error> failure() const override { return {}; }
    [[nodiscard]] QString location() const override { return "held"; }

    void change() { emit updated({.sessions = {Session{}}}); }
    void answer(const Result<Json>& result = encode(Tower{"Alpha"})) { std::exchange(reply, nullptr)(result); }

    std::vector<Query> queries;
    Callback<Json> reply;
};

} // namespace

class PacingTest : public QObject
{
    Q_OBJECT

private slots:
    void aBurstBecomesOneReadHalfASecondAfterTheFirst()
    {
        HeldConnection connection;
        const TowerWatch watch(connection);
        connection.answer();
        emit connection.updated({.events = {Event{}}});
        QVERIFY(runningTimers(watch, "burst").isEmpty());

        connection.change();
        QTimer* burst = runningTimers(watch, "burst").at(0);
        QCOMPARE(burst->interval(), 500);
        QVERIFY(waitUntilWithoutEvents([burst] { return burst->remainingTime() < 450; }));
        for (int more = 0; more < 100; ++more)
            connection.change();
        QVERIFY(burst->remainingTime() < 450);
        QCOMPARE(connection.queries.size(), 1U);

        QCOMPARE(expire(watch, "burst"), 1);
        connection.answer();
        QCOMPARE(connection.queries.size(), 2U);
        QVERIFY(runningTimers(watch, "burst").isEmpty());
    }

    void aRequestDuringAReadIsNeverDropped()
    {
        HeldConnection connection;
        const TowerWatch watch(connection);
        connection.change();
        connection.answer();
        QCOMPARE(expire(watch, "burst"), 1);
        QCOMPARE(connection.queries.size(), 2U);

        // This time the read outlasts the half second, and fails.
        connection.change();
        QCOMPARE(expire(watch, "burst"), 1);
        QCOMPARE(connection.queries.size(), 2U);
        connection.answer(Error{ErrorCode::Storage, "No."});
        QCOMPARE(connection.queries.size(), 3U);
        QVERIFY(watch.failure() && watch.tower());
        connection.answer();
        QCOMPARE(connection.queries.size(), 3U);
        QVERIFY(!watch.failure());
    }

    void itReadsAgainOnReconnectAndEveryThirtySeconds()
    {
        HeldConnection connection;
        const TowerWatch watch(connection);
        int changes = 0;
        connect(&watch, &TowerWatch::changed, this, [&changes] { ++changes; });
        for (std::size_t reads = 2; reads <= 4; ++reads) {
            connection.answer();
            QCOMPARE(runningTimers(watch, "period").at(0)->interval(), 30'000);
            expire(watch, "period");
            QCOMPARE(connection.queries.size(), reads);
        }
        connection.answer();
        emit connection.stateChanged(ConnectionState::Reconnecting);
        QCOMPARE(connection.queries.size(), 4U);
        emit connection.stateChanged(ConnectionState::Connected);
        QCOMPARE(connection.queries.size(), 5U);
        QCOMPARE(changes, 1);
    }

    void closingLeavesAndIgnoresALateReply()
    {
        HeldConnection connection;
        auto watch = std::make_unique<TowerWatch>(connection);
        const Callback<Json> late = connection.reply;
        connection.change();
        watch.reset();
        late(encode(Tower{}));
        connection.change();
        QCOMPARE(connection.queries.size(), 2U);
        QCOMPARE(std::get<LeaveTower>(connection.queries[1]).watcher,
                 std::get<GetTower>(connection.queries[0]).watcher);
    }

private:
    /// No timer can fire meanwhile.
    static bool waitUntilWithoutEvents(const std::function<bool()>& condition)
    {
        const QDeadlineTimer deadline(std::chrono::minutes(1));
        while (!condition() && !deadline.hasExpired())
            QThread::yieldCurrentThread();
        return condition();
    }
};

BELAY_TEST(PacingTest)
#include "pacing_test.moc"
