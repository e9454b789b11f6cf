#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"
#include "views/approvals/action_card.h"

#include <QApplication>
#include <QHeaderView>
#include <QTableView>

using namespace belay;
using namespace belay::test;

class CardTest : public QObject
{
    Q_OBJECT

    static Json stockOf(Stage& stage, int item)
    {
        return stage.database().value(QString("SELECT stock FROM items WHERE id = %1").arg(item));
    }

    static bool isReady(WindowDriver& window, int item)
    {
        return waitUntil([&] {
            return window.text("cardParameters").startsWith(QString("item=%1 ").arg(item))
                && window.canPress("approve");
        });
    }

    static bool callsForAttention(QWidget& widget)
    {
        const QImage picture = widget.grab().toImage();
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) {
                if (picture.pixelColor(x, y) == colorOf(Tone::Attention))
                    return true;
            }
        }
        return false;
    }

private slots:
    void aWaitingCardLightsOneCount()
    {
        const auto stage = Stage::shop();
        stage->model().script(
            {Turn::calls("propose_action", {{"action", "restock"}, {"params", {{"item", 1}, {"units", 5}}}})});
        WindowDriver window(stage->connection());
        window.say("First");
        QVERIFY(isReady(window, 1));
        VERIFY_SHOWS(window, "sessionStatus", "Waits for approval");
        QVERIFY(waitUntil([&] { return window.window().windowTitle().contains("waiting"); }));
        QVERIFY(callsForAttention(window.find("goToInbox")));
        for (const char* name : {"towerTree", "sessionStatus", "transcript"})
            QVERIFY2(!callsForAttention(window.find(name)), name);
    }

    void besideAConversationStandsOnlyItsOwnCard()
    {
        const auto stage = Stage::shop();
        const auto restocking = [](int item) {
            return Turn::calls("propose_action", {{"action", "restock"}, {"params", {{"item", item}, {"units", 5}}}});
        };
        WindowDriver window(stage->connection());
        window.press("goToSessions");
        stage->model().script({restocking(1)});
        window.say("First");
        QVERIFY(isReady(window, 1));

        // A conversation with no card shows none, whether that waits already or comes later.
        stage->model().script({Turn::says("Nothing to do.")});
        window.press("newSession");
        QVERIFY(!window.shown("card"));
        window.say("Second");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        stage->restock(3);
        QVERIFY(waitUntil([&] { return window.waiting() == 2; }));
        QVERIFY(!window.shown("card"));
        window.key(Qt::CTRL | Qt::Key_BracketRight);
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
        window.photograph("card-elsewhere");

        stage->model().script({restocking(2), Turn::says("Restocked.")});
        window.say("Now the second item");
        QVERIFY(isReady(window, 2));
        QCOMPARE(window.text("cardPosition"), "Proposal 1 of 1");
        window.clickRow("towerTree", QRegularExpression("First.*"));
        QVERIFY(isReady(window, 1));
        window.clickRow("towerTree", QRegularExpression("Second.*"));
        QVERIFY(isReady(window, 2));
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(stage->database().rows("SELECT id FROM items WHERE stock <> 10"), json("[[2]]"));

        // A card that is asked for takes the window to where it belongs.
        for (const Action& action :
             must(queryOf(stage->connection(), ListActions{.statuses = {ActionStatus::Proposed}})).items) {
            window.press("goToSessions");
            window.clickRow("towerTree", QRegularExpression("Second.*"));
            window.window().findChild<ActionCard*>()->open(action.id);
            QVERIFY(isReady(window, action.params.at("item").get<int>()));
            if (action.sessionId.isEmpty())
                QVERIFY(window.shown("inbox"));
            else
                QVERIFY(waitUntil([&] { return window.rows("transcript").join(' ').contains("First"); }));
        }
    }

    void sevenProposalsArriveWhileACardIsRead()
    {
        const auto stage = Stage::shop();
        WindowDriver window(stage->connection());
        window.fill("composer", "half a thought");
        const Action read = stage->restock(1);
        QVERIFY(isReady(window, 1));
        QCOMPARE(window.window().focusWidget(), window.shown("composer"));

        window.press("goToInbox");
        const QWidget* focus = window.window().focusWidget();
        for (int item = 2; item <= 8; ++item)
            stage->restock(item);
        VERIFY_SHOWS(window, "cardPosition", "Proposal 1 of 8");
        QVERIFY(waitUntil([&] { return window.waiting() == 8; }));
        QCOMPARE(window.window().focusWidget(), focus);
        QCOMPARE(window.find<QAbstractItemView>("inbox").currentIndex().row(), 0);
        window.photograph("inbox");

        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_Y);
        QCOMPARE(stage->reread(read.id).status, ActionStatus::Executed);
        QCOMPARE(window.rows("inbox").size(), 7);
        QCOMPARE(stage->database().rows("SELECT id FROM items WHERE stock <> 10"), json("[[1]]"));

        window.clickRow("inbox", 2);
        QVERIFY(isReady(window, 4));
        window.key(Qt::Key_Down);
        QVERIFY(isReady(window, 5));
        window.press("showHistory");
        QCOMPARE(window.rows("history").size(), 8);
    }

    void approveTakesOnlyADeliberatePress()
    {
        const auto stage = Stage::shop();
        const Action first = stage->restock(1);
        const Action second = stage->restock(2);
        WindowDriver window(stage->connection());
        QVERIFY(isReady(window, 1));
        QWidget& approve = window.find("approve");
        const QPoint middle = approve.rect().center();

        approve.setFocus();
        QTest::keyClick(&approve, Qt::Key_Return);
        for (const QEvent::Type type : {QEvent::KeyPress, QEvent::KeyRelease, QEvent::KeyPress}) {
            QKeyEvent repeated(type, Qt::Key_Space, {}, " ", true);
            QApplication::sendEvent(&approve, &repeated);
        }
        QTest::keyRelease(&approve, Qt::Key_Space);
        QTest::simulateEvent(&approve, true, Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier, {}, true);
        QMouseEvent secondHalf(QEvent::MouseButtonDblClick, middle, approve.mapToGlobal(middle), Qt::LeftButton,
                               Qt::LeftButton, {});
        QApplication::sendEvent(&approve, &secondHalf);
        QTest::mouseRelease(&approve, Qt::LeftButton);

        QTest::mousePress(&approve, Qt::LeftButton);
        window.key(Qt::CTRL | Qt::Key_BracketRight);
        QVERIFY(isReady(window, 2));
        QTest::mouseRelease(&approve, Qt::LeftButton);
        QCOMPARE(window.window().focusWidget(), window.shown("changes"));
        QVERIFY(window.canPress("approve"));
        QCOMPARE(stage->reread(first.id).status, ActionStatus::Proposed);
        QCOMPARE(stage->reread(second.id).status, ActionStatus::Proposed);

        approve.setFocus();
        QTest::keyClick(&approve, Qt::Key_Space);
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        window.press("moveOn");
        QVERIFY(isReady(window, 1));
        QCOMPARE(window.window().focusWidget(), window.shown("changes"));
    }

    void tenThousandRowsAllLoadBeforeApproveIsOffered()
    {
        const auto stage = Stage::shop(QString(Stage::shopSql).replace("i < 20", "i < 10000"));
        Relay relay(stage->connection());
        WindowDriver window(relay);
        relay.holdReplies(ListChanges::name);
        stage->edit("UPDATE items SET stock = -id");
        QVERIFY(waitUntil([&] { return relay.isHoldingAReply(); }));
        relay.releaseReplies();
        relay.holdReplies(ListChanges::name);
        VERIFY_SHOWS(window, "cardProgress", "of 10,000");
        QVERIFY(window.shown("approve") && !window.canPress("approve"));

        relay.releaseReplies();
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        const QStringList rows = window.rows("changes");
        QCOMPARE(rows.size(), 10'000);
        QVERIFY(rows.contains("Item 10000 (10000) | 10 → -10000"));
    }

    void theGridSortsFiltersAndExports()
    {
        const auto stage = Stage::shop();
        stage->edit("UPDATE items SET stock = 100 - id WHERE id < 13");
        WindowDriver window(stage->connection());
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        auto& grid = window.find<QTableView>("changes");
        QCOMPARE(grid.model()->headerData(0, Qt::Horizontal), "items 12 updated");
        QTest::mouseClick(grid.horizontalHeader()->viewport(), Qt::LeftButton, {},
                          {grid.columnViewportPosition(1) + space::l, space::m});
        QCOMPARE(window.rows("changes").first(), "Item 12 (12) | 10 → 88");

        window.fill("changesFilter", "ITEM 1");
        VERIFY_SHOWS(window, "cardProgress", "Showing 4 of 12 rows");
        window.press("exportChanges");
        const QString file = stage->folder() + "/rows.csv";
        window.fill("fileNameEdit", file);
        window.key(Qt::Key_Return);
        QVERIFY(waitUntil([&] { return QFile::exists(file); }));
        const QByteArrayList lines = readFile(file).trimmed().split('\n');
        QCOMPARE(lines.size(), 5);
        QVERIFY(lines[1].contains("Item 12") && lines[1].contains("88"));

        // The header's box unticks what is shown, and the space bar ticks one again.
        QTest::mouseClick(grid.horizontalHeader()->viewport(), Qt::LeftButton, {}, {space::xl, space::m});
        VERIFY_SHOWS(window, "previewPart", "Preview these 8");
        window.press("showAllChanges");
        window.clickRow("changes", 0);
        window.key(Qt::Key_Space);
        VERIFY_SHOWS(window, "previewPart", "Preview these 9");

        // Only what changes was loaded, so the rest of a row is read when it is opened.
        window.key(Qt::Key_Return);
        QCOMPARE(window.rows("wholeRow"),
                 QStringList({"Item 12 (12) | ", "id | 12", "name | Item 12", "stock | 10 → 88"}));
    }

    void aDeclaredActionCannotBeCutAndNoScreenSpeaksCode()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        QVERIFY(isReady(window, 1));
        window.clickRow("changes", 0);
        window.key(Qt::Key_Space);
        QVERIFY(window.canPress("approve") && !window.shown("previewPart"));

        stage->model().script({Turn::calls("propose_action", json(R"({"action": "edit_rows",
            "params": {"sql": ["DELETE FROM items WHERE id = 2"]}})"))});
        window.say("Drop the second");
        VERIFY_SHOWS(window, "cardWarnings", "Deletes 1 row");
        QVERIFY(waitUntil([&] { return window.rows("activity").filter("Action proposed").size() == 2; }));
        QStringList words =
            window.rows("activity") + window.rows("towerTree") + window.rows("transcript").filter("Proposed");
        for (const QWidget* widget : window.window().findChildren<QWidget*>())
            words << (widget->isVisible()
                          ? widget->property("text").toString() + widget->property("plainText").toString()
                          : QString());
        QCOMPARE(words.filter(QRegularExpression("edit_rows|sql=|embedded")), QStringList());

        window.press("edit");
        VERIFY_SHOWS(window, "parameter:sql", "DELETE FROM items WHERE id = 2;");
        window.fill("parameter:sql", "DELETE FROM items WHERE id = 3; DELETE FROM items WHERE id = 4");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardWarnings", "Deletes 2 rows");
        VERIFY_SHOWS(window, "cardEdits", "olive");
    }

    void aLongValueCanBeReadWhole()
    {
        const auto stage = Stage::shop();
        const QString name = QString("北の倉庫 ").repeated(2'000) + "<b>end</b>" + QChar(0x202E);
        WindowDriver window(stage->connection());
        stage->edit(
            Json::array({"UPDATE items SET name = '" + name + "' WHERE id = 1",
                         "UPDATE items SET name = 'NULL' WHERE id = 2", "UPDATE items SET name = NULL WHERE id = 3",
                         "UPDATE items SET name = name || ' ' WHERE id = 4", "DELETE FROM items WHERE id = 5"}),
            "<img src=x>在庫が少ないため\u200b " + QString(300, 'w'));
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        VERIFY_SHOWS(window, "cardReason", "<img src=x>在庫が少ないため⟨U+200B⟩");
        window.photograph("long-values");
        window.clickRow("changes", QRegularExpression("Item 1 .*"));
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "afterKind", "Text, 10,011 characters");
        QCOMPARE(window.text("beforeValue"), "Item 1");
        QCOMPARE(window.text("afterValue").remove('\n'), name.chopped(1) + "⟨U+202E⟩");
        VERIFY_CONTAINS(window.rows("wholeRow").join('\n'), "stock | 10");
        window.photograph("row-dialog");
    }

    void aRejectionCarriesItsReason()
    {
        const auto stage = Stage::shop();
        const Action action = stage->restock(1);
        WindowDriver window(stage->connection());
        window.press("reject");
        window.fill("rejectReason", "The shelf is full");
        window.photograph("reject-dialog");
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "cardOutcome", "The shelf is full");
        QCOMPARE(stage->reread(action.id).status, ActionStatus::Rejected);
        QVERIFY(!window.shown("approve"));
        window.press("moveOn");
        QVERIFY(!window.shown("card"));
        window.press("goToInbox");
        VERIFY_SHOWS(window, "noCard", "No proposal is waiting");
    }

    void anEditShowsItsErrorsInPlaceAndThenANewPreview()
    {
        const auto stage = Stage::shop();
        const Action original = stage->restock(1, 100);
        WindowDriver window(stage->connection());
        window.press("edit");
        window.fill("parameter:units", "forty");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "units must be a number");
        window.fill("parameter:units", "101");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "100");
        QCOMPARE(window.text("parameter:units"), "101");
        window.photograph("edit-dialog");

        window.fill("parameter:units", " 40 ");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardParameters", "units=40");
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(stockOf(*stage, 1), Json(50));
        QCOMPARE(stage->reread(original.id).status, ActionStatus::Withdrawn);
    }

    void aStaleCardStaysAndLeadsToItsReplacement()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        stage->database().run("UPDATE items SET stock = 3 WHERE id = 1");
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Stale");
        QVERIFY(!window.shown("approve"));
        QCOMPARE(stockOf(*stage, 1), Json(3));
        window.photograph("stale");

        window.press("openReplacement");
        QVERIFY(isReady(window, 1));
        QCOMPARE(window.rows("changes").last(), "Item 1 (1) | 3 → 8");
        VERIFY_SHOWS(window, "cardRemarks", "The data changed after the card that this one replaces.");
        VERIFY_SHOWS(window, "cardRemarks", "items");
    }

    void aHeldActionCanBeTriedAgain()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        const QString file = stage->folder() + "/shop.db";
        QVERIFY(QFile::rename(file, file + ".away"));
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Held");
        QVERIFY(waitUntil([&] { return window.waiting() == 1; }));
        QVERIFY(waitUntil([&] { return window.canPress("reject") && window.canPress("retryAction"); }));
        window.photograph("held");

        QVERIFY(QFile::rename(file + ".away", file));
        window.press("retryAction");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(stockOf(*stage, 1), Json(15));
    }

    void aCardThatExpiresSaysSo()
    {
        const auto stage = Stage::shop();
        WindowDriver window(stage->connection());
        Json config = must(parseJson(readFile(configPath(stage->folder()))));
        config["name"] = "Hasty";
        config["limits"]["proposal_hours"] = 0.00001;
        writeFile(configPath(stage->folder()), toBytes(config));
        QVERIFY(waitUntil([&] { return stage->host().config()->name == "Hasty"; }));
        stage->restock(1);
        VERIFY_SHOWS(window, "cardOutcome", "It expired");
        QVERIFY(!window.shown("approve") && window.waiting() == 0);
    }

    void stoppingTheSessionWithdrawsTheOpenCard()
    {
        const auto stage = Stage::shop();
        stage->model().script(
            {Turn::calls("propose_action", json(R"({"action": "restock", "params": {"item": 1, "units": 2}})"))});
        WindowDriver window(stage->connection());
        window.say("Restock");
        QVERIFY(isReady(window, 1));
        window.press("stopSession");
        VERIFY_SHOWS(window, "cardStatus", "Withdrawn");
        QVERIFY(!window.shown("approve"));
    }

    void aViewerReadsButCannotDecide()
    {
        const auto stage = Stage::shop();
        const Action action = stage->restock(1);
        const auto viewer = stage->host().connect({"vera", Role::Viewer});
        WindowDriver window(*viewer);
        VERIFY_SHOWS(window, "cardObstacle", "Your role, viewer");
        QVERIFY(waitUntil([&] { return window.rows("changes").size() == 1; }));
        window.fill("composer", "hello");
        for (const char* button : {"approve", "reject", "edit", "send", "newSession"})
            QVERIFY2(window.shown(button) && !window.canPress(button), button);
    }
};

BELAY_TEST(CardTest)
#include "card_test.moc"
