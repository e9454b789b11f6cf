#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

class ReviewViewsTest : public QObject
{
    Q_OBJECT

    static Json restocked(Stage& stage)
    {
        return stage.database().rows("SELECT id, stock FROM items WHERE stock <> 10");
    }

    static void tick(WindowDriver& window, int row)
    {
        auto& inbox = window.find<QAbstractItemView>("inbox");
        const QRect rect = inbox.visualRect(inbox.model()->index(row, 0));
        QTest::mouseClick(inbox.viewport(), Qt::LeftButton, {}, {rect.left() + 24, rect.center().y()});
    }

private slots:
    void anExecutedCardIsUndoneAndSaysSo()
    {
        const auto stage = Stage::shop();
        WindowDriver window(stage->connection());
        stage->restock(1);
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");

        stage->database().run("UPDATE items SET stock = 99 WHERE id = 1");
        window.press("undoAction");
        VERIFY_SHOWS(window, "cardRefusal", "row 1 of items has changed since, and stock is now 99, not 15");
        window.photograph("undo-refused");
        stage->database().run("UPDATE items SET stock = 15 WHERE id = 1");
        window.press("undoAction");
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        VERIFY_SHOWS(window, "cardTitle", "Undo");
        QVERIFY(window.rows("changes").contains("Item 1 (1) | 15 → 10"));
        QVERIFY(!window.shown("edit"));
        window.photograph("undo");
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(restocked(*stage), Json::array());

        window.press("openCounterpart");
        VERIFY_SHOWS(window, "cardOutcome", "since undone");
        QVERIFY(!window.shown("undoAction"));

        stage->edit("UPDATE items SET name = 'Zebra' WHERE id = 2");
        window.press("goToInbox");
        window.press("showHistory");
        QVERIFY(waitUntil([&] { return window.rows("history").size() == 3; }));
        VERIFY_CONTAINS(window.bylines("history").last(), "Undone, Approved by olive");
        window.clickRow("history", 2);
        window.photograph("history");
        window.fill("historySearch", "undone");
        QVERIFY(waitUntil([&] { return window.rows("history").size() == 1; }));
        VERIFY_CONTAINS(window.rows("history").first(), "Restock");
        window.fill("historySearch", "no such words");
        VERIFY_SHOWS(window, "historyEmptyText", "No card matches");
    }

    void anAdminErasesACardsRows()
    {
        const auto stage = Stage::shop();
        WindowDriver window(stage->connection());
        stage->restock(1);
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QVERIFY(waitUntil([&] { return !window.rows("changes").isEmpty(); }));
        window.press("eraseAction");
        window.photograph("erase");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardRemarks", "erased on request");
        QVERIFY(waitUntil([&] { return window.rows("changes").isEmpty() && !window.shown("eraseDialog"); }));
        QVERIFY(!window.shown("undoAction") && !window.shown("eraseAction"));
        window.photograph("erased");
    }

    void anAuditRowOpensItsCardAtThatRow()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql).replace("i < 20", "i < 700"));
        must(sendTo(stage->connection(), ApproveAction{stage->edit("UPDATE items SET stock = 11").id}));
        QVERIFY(waitUntil([&] { return !restocked(*stage).empty(); }));
        WindowDriver window(stage->connection());
        window.press("goToAudit");
        QVERIFY(!window.shown("card"));
        window.fill("auditRow", "650");
        QVERIFY(waitUntil([&] { return window.rows("writes").size() == 1; }));
        window.clickRow("writes", 0);
        auto& grid = window.find<QAbstractItemView>("changes");
        QVERIFY(waitUntil([&] { return grid.currentIndex().data() == "Item 650 (650)"; }));
        QVERIFY(waitUntil([&] { return grid.viewport()->rect().contains(grid.visualRect(grid.currentIndex())); }));
        window.photograph("audit-row");
        window.press("dismissCard");
        QVERIFY(!window.shown("card"));
    }

    void anEventInTheActivityLogLeadsToUndo()
    {
        const auto stage = Stage::shop();
        must(sendTo(stage->connection(), ApproveAction{stage->restock(1).id}));
        QVERIFY(waitUntil([&] { return !restocked(*stage).empty(); }));
        WindowDriver window(stage->connection());
        QVERIFY(waitUntil([&] { return window.rows("activity").value(0).contains("Action executed"); }));
        window.clickRow("activity", 0);
        window.key(Qt::Key_Return);
        window.press("undoAction");
        window.press("approve");
        QVERIFY(waitUntil([&] { return restocked(*stage).empty(); }));
    }

    void tickedCardsAreDecidedTogetherEachWithItsOutcome()
    {
        const auto stage = Stage::shop();
        for (const auto& [item, units] : {std::pair(1, 5), {2, 5}, {1, 6}, {3, 5}})
            stage->restock(item, units);
        const Action taken = stage->restock(4);
        WindowDriver window(stage->connection());
        window.press("goToInbox");
        VERIFY_SHOWS(window, "cardOverlap", "It shares 1 row with proposal 3 (Restock");
        QCOMPARE(window.bylines("inbox").filter("shares rows").size(), 2);
        QVERIFY(!window.shown("decideTogether"));

        window.press("selectAllCards");
        tick(window, 3);
        stage->restock(5);
        VERIFY_SHOWS(window, "selectedCount", "4 of 6 selected");
        window.photograph("selection");
        window.press("decideTogether");
        VERIFY_SHOWS(window, "togetherState", "same rows");
        window.photograph("together");
        window.key(Qt::Key_Return);
        QVERIFY(window.canPress("approveAll"));

        must(sendTo(stage->connection(), RejectAction{taken.id}));
        window.press("approveAll");
        VERIFY_SHOWS(window, "togetherState", "2 of 4 executed. Each of the others");
        VERIFY_SHOWS(window, "togetherNote", "stock is now 15, not 10");
        window.photograph("together-done");
        window.clickRow("togetherCards", 3);
        VERIFY_SHOWS(window, "togetherNote", "already rejected");
        QCOMPARE(restocked(*stage), json("[[1, 15], [2, 15]]"));
        window.press("cancel");
        VERIFY_SHOWS(window, "selectedCount", "0 of 3 selected");
    }

    void theKeyboardTicksAndRejects()
    {
        const auto stage = Stage::shop();
        const Action first = stage->restock(1);
        stage->restock(2);
        const Action last = stage->restock(3);
        WindowDriver window(stage->connection());
        window.press("goToInbox");
        QVERIFY(waitUntil([&] { return window.rows("inbox").size() == 3 && window.canPress("approve"); }));
        window.clickRow("inbox", 0);
        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_Down, Qt::Key_Down, Qt::Key_Space})
            window.key(key);
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_G);
        window.fill("rejectReason", "Not today.");
        window.press("rejectAll");
        VERIFY_SHOWS(window, "togetherState", "2 of 2 rejected.");
        QCOMPARE(stage->reread(first.id).status, ActionStatus::Rejected);
        QCOMPARE(stage->reread(last.id).note, "Not today.");
        QCOMPARE(window.rows("inbox").size(), 1);
    }

    void aLargeCardShowsItsPatternsBeforeItsRows()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql).replace("i < 20", "i < 10000"));
        Relay relay(stage->connection());
        WindowDriver window(relay);
        relay.holdReplies(ListChanges::name);
        stage->edit("UPDATE items SET stock = 0, name = iif(id > 12, name, NULL)");
        VERIFY_SHOWS(window, "cardSummary", "10,000 rows updated in items");
        window.find("cardPattern");
        QVERIFY(window.rows("changes").isEmpty());
        relay.releaseReplies();
        QVERIFY(waitUntil([&] { return !window.rows("changes").isEmpty(); }));
        window.photograph("tally");
    }
};

BELAY_TEST(ReviewViewsTest)
#include "review_test.moc"
