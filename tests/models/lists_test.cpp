#include "models/items/actions_model.h"
#include "models/items/events_model.h"
#include "models/items/sessions_model.h"
#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

using namespace belay;
using namespace belay::test;

class ListsTest : public QObject
{
    Q_OBJECT

    static bool settles(const PagedModel& model)
    {
        return waitUntil([&] { return model.isLoaded() && !model.isLoading(); });
    }

    static bool loadsAll(PagedModel& model)
    {
        return waitUntil([&] {
            model.loadMore();
            return model.isLoaded() && !model.isLoading() && !model.hasMore();
        });
    }

    static bool countsDownFrom(const EventsModel& events, qint64 newest)
    {
        for (int row = 0; row < events.rowCount(); ++row) {
            if (events.at(row).seq != newest - row)
                return false;
        }
        return events.rowCount() > 0;
    }

private slots:
    void sessionsComeAPageAtATime()
    {
        const auto stage = Stage::shop();
        stage->addSessions(230);
        SessionsModel sessions(stage->connection());
        QVERIFY(settles(sessions));
        QCOMPARE(sessions.rowCount(), defaultPageSize);

        const QAbstractItemModelTester tester(&sessions);
        const QPersistentModelIndex newest = sessions.index(0, 0);
        stage->addSessions(1);
        QVERIFY(loadsAll(sessions));
        QCOMPARE(sessions.rowCount(), 231);
        QCOMPARE(newest.row(), 1);
        for (int row = 1; row < sessions.rowCount(); ++row)
            QVERIFY(sessions.at(row).number < sessions.at(row - 1).number);
    }

    void aListThatStaysOpenKeepsOnlyTheNewest()
    {
        const auto stage = Stage::shop();
        stage->addSessions(1);
        SessionsModel sessions(stage->connection());
        QVERIFY(settles(sessions));
        const SessionId oldest = sessions.at(0).id;
        Update update;
        for (qint64 number = 1'001; number <= 2'200; ++number)
            update.sessions.push_back({.id = {QString::number(number)}, .number = number});
        emit stage->connection().updated(update);
        QCOMPARE(sessions.rowCount(), maxPageSize);
        QCOMPARE(sessions.at(0).number, 2'200);
        QVERIFY(loadsAll(sessions));
        QCOMPARE(sessions.rowOf(oldest), maxPageSize);
    }

    void aReconnectionFillsAGapOfSeveralPages()
    {
        const auto stage = Stage::shop();
        stage->addSessions(120);
        Relay relay(stage->connection());
        SessionsModel sessions(relay);
        QVERIFY(settles(sessions));
        const SessionId oldestShown = sessions.at(99).id;

        relay.cut();
        stage->addSessions(250);
        QCOMPARE(sessions.rowCount(), 100);
        relay.restore();
        QVERIFY(settles(sessions));
        QCOMPARE(sessions.rowOf(oldestShown), 349);
    }

    void theInboxHoldsWhatNeedsAPersonAndTheHistoryEverything()
    {
        const auto stage = Stage::shop();
        const Action first = stage->restock(1);
        Relay relay(stage->connection());
        ActionsModel inbox(relay, ActionsModel::Scope::Inbox);
        ActionsModel history(relay, ActionsModel::Scope::History);
        const QAbstractItemModelTester inboxTester(&inbox);
        const QAbstractItemModelTester historyTester(&history);
        const Action second = stage->restock(2);
        const Action third = stage->restock(3);
        QVERIFY(settles(inbox) && settles(history));
        QCOMPARE(inbox.rowOf(first.id), 0);
        QCOMPARE(history.rowOf(first.id), 2);

        VERIFY_OK(sendTo(stage->connection(), RejectAction{first.id}));
        QCOMPARE(inbox.rowOf(first.id), -1);

        relay.cut();
        VERIFY_OK(sendTo(stage->connection(), RejectAction{second.id}));
        const Action fourth = stage->restock(4);
        relay.restore();
        QVERIFY(settles(inbox) && settles(history));
        QCOMPARE(inbox.rowCount(), 2);
        QCOMPARE(inbox.at(0).id, third.id);
        QCOMPARE(inbox.at(1).id, fourth.id);
        QCOMPARE(history.at(history.rowOf(second.id)).status, ActionStatus::Rejected);
    }

    void aLatePageDoesNotDropAProposalThatAnUpdateBrought()
    {
        const auto stage = Stage::shop();
        Relay relay(stage->connection());
        relay.holdReplies(ListActions::name);
        const ActionsModel inbox(relay, ActionsModel::Scope::Inbox);
        QVERIFY(waitUntil([&] { return relay.isHoldingAReply(); }));
        stage->restock(1);
        relay.releaseReplies();
        QVERIFY(inbox.isLoaded());
        QCOMPARE(inbox.rowCount(), 1);
    }

    void followingKeepsBoundedRowsAndPagingFindsTheRest()
    {
        const auto stage = Stage::shop();
        EventsModel events(stage->connection());
        QVERIFY(settles(events));
        for (int batch = 1; batch <= 4; ++batch) {
            stage->addSessions(300);
            QVERIFY(waitUntil([&] { return countsDownFrom(events, batch * 300LL); }));
        }
        QCOMPARE(events.rowCount(), EventsModel::followedRows);

        const QAbstractItemModelTester tester(&events);
        QVERIFY(loadsAll(events));
        QCOMPARE(events.rowCount(), 1'200);
        QVERIFY(countsDownFrom(events, 1'200));
    }

    void eventsWaitWhileNotFollowed_data()
    {
        QTest::addColumn<int>("missed");
        QTest::newRow("a few") << 3;
        QTest::newRow("too many to walk through") << 600;
    }

    void eventsWaitWhileNotFollowed()
    {
        QFETCH(int, missed);
        const auto stage = Stage::shop();
        stage->addSessions(5);
        EventsModel events(stage->connection());
        const QAbstractItemModelTester tester(&events);
        QVERIFY(settles(events));
        events.setFollowing(false);
        stage->addSessions(missed);
        QCOMPARE(events.rowCount(), 5);
        events.setFollowing(true);
        QVERIFY(waitUntil([&] { return countsDownFrom(events, 5 + missed); }));
    }

    void eventsMissedWhileCutOffComeOnce()
    {
        const auto stage = Stage::shop();
        Relay relay(stage->connection());
        EventsModel events(relay);
        stage->addSessions(4);
        relay.cut();
        stage->addSessions(4);
        relay.restore();
        stage->addSessions(4);
        QVERIFY(waitUntil([&] { return events.rowCount() == 12 && countsDownFrom(events, 12); }));
    }

    void aFilterAppliesToOldAndNewEvents()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        stage->addSessions(150);
        EventsModel events(stage->connection());
        const QAbstractItemModelTester tester(&events);
        events.setFilter("session", Severity::Info);
        events.setFilter("ACTION PROPOSED", Severity::Info);
        QVERIFY(settles(events));
        QCOMPARE(events.rowCount(), 1);

        stage->addSessions(1);
        const Action second = stage->restock(2);
        QVERIFY(waitUntil([&] { return events.at(0).actionId == second.id; }));
        QCOMPARE(events.rowCount(), 2);

        events.setFilter({}, Severity::Danger);
        QVERIFY(settles(events));
        QCOMPARE(events.rowCount(), 0);
    }
};

BELAY_TEST(ListsTest)
#include "lists_test.moc"
