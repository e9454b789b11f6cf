#include "app/server/server.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"
#include "views/shell/tray.h"

#include <QAbstractItemModelTester>
#include <QCompleter>
#include <QFileDialog>
#include <QLineEdit>
#include <QScrollBar>
#include <QSignalSpy>

using namespace belay;
using namespace belay::test;

/// Each runs on the embedded engine, and attached through a server.
class PagesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    std::unique_ptr<Connection> remote;
    std::unique_ptr<WindowDriver> window;

    [[nodiscard]] bool lists(const QString& view, const QStringList& rows) const
    {
        return waitUntil([&] { return window->rows(view) == rows; });
    }

    void pick(const QString& view, int row, int column = 0)
    {
        auto& table = window->find<QAbstractItemView>(view);
        if (!waitUntil([&] { return table.model()->rowCount() > row; }))
            abortTest(view + " has too few rows.");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(row, column)).center());
    }

    void openType(const QString& name)
    {
        window->press("goToData");
        if (!waitUntil([&] { return window->rows("types").contains(name); }))
            abortTest("The page does not list " + name);
        pick("types", static_cast<int>(window->rows("types").indexOf(name)));
    }

    void run(const QString& command)
    {
        window->key(Qt::CTRL | Qt::Key_K);
        window->fill("commandSearch", command);
        window->key(Qt::Key_Return);
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<bool>("attached");
        QTest::newRow("embedded") << false;
        QTest::newRow("attached") << true;
    }

    void init()
    {
        QFETCH_GLOBAL(bool, attached);
        rig = std::make_unique<ServedRig>();
        rig->shop().run(R"(CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT REFERENCES stock (item), memo);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
            INSERT INTO orders SELECT i, iif(i < 3, 'nuts', 'bolts'), iif(i = 2, '<b>急ぎ</b>', NULL) FROM n)");
        rig->serve();
        if (attached)
            remote = connectTo(rig->link(rig->addToken("ada2", Role::Operator)));
        window = std::make_unique<WindowDriver>(attached ? *remote : rig->connection());
    }

    void cleanup()
    {
        window.reset();
        remote.reset();
        rig.reset();
    }

    void rowsArePagedFilteredSortedAndLinked()
    {
        openType("orders");
        auto& table = window->find<QAbstractItemView>("objects");
        VERIFY_SHOWS(*window, "objectCount", "First 200 rows");
        table.scrollToBottom();
        VERIFY_SHOWS(*window, "objectCount", "300 rows");
        const QAbstractItemModelTester tester(table.model());

        window->fill("objectFilter", "急ぎ");
        QVERIFY(lists("objects", {"2 | nuts | <b>急ぎ</b>"}));
        pick("objects", 0, 1);
        window->key(Qt::Key_Return);
        QVERIFY(lists("objects", {"nuts | 100 | NULL"}));
        QCOMPARE(window->text("typeTitle"), "stock where item=nuts");

        pick("objects", 0);
        window->press("followLink");
        QVERIFY(waitUntil([] { return QApplication::activePopupWidget(); }));
        window->key(Qt::Key_Down);
        window->key(Qt::Key_Return);
        QVERIFY(lists("objects", {"1 | nuts | NULL", "2 | nuts | <b>急ぎ</b>"}));
        pick("objects", 0);
        window->key(Qt::ALT | Qt::Key_S);
        pick("objects", 0);
        window->key(Qt::ALT | Qt::Key_S);
        QVERIFY(lists("objects", {"2 | nuts | <b>急ぎ</b>", "1 | nuts | NULL"}));

        window->key(Qt::ALT | Qt::Key_Left);
        window->key(Qt::ALT | Qt::Key_Left);
        QCOMPARE(window->text("objectFilter"), "急ぎ");
        window->fill("objectFilter", "nothing");
        VERIFY_SHOWS(*window, "objectsEmpty", "No row matches");
        window->press("showFields");
        QCOMPARE(window->rows("fields").at(1), "item | TEXT |  | stock.item");
    }

    void aFormTakesListsDatesAndPickedObjects()
    {
        rig->configure(json(R"({"sources": {"shop": {"edits": false}}, "actions": {"take": null, "recount": {
            "params": {"on": {"type": "date"},
                       "counts": {"type": "array", "items": {"type": "object", "properties": {
                           "item": {"references": "stock"}, "units": {"type": "integer"}}}}},
            "effects": ["UPDATE stock SET quantity = c.units, note = :on FROM :counts c WHERE c.item = stock.item"]}}})"));
        openType("stock");
        QVERIFY(waitUntil([&] { return window->rows("objects").size() == 3; }));
        window->press("proposeAction");
        window->fill("parameter:on", "2026-03-01");
        window->fill("item:counts.units", "42");
        auto& picker = window->find<QLineEdit>("item:counts.item");
        picker.setFocus();
        QTest::keyClicks(&picker, "cre");
        QAbstractItemView* matches = picker.completer()->popup();
        QVERIFY(waitUntil([&] { return matches->isVisible() && matches->model()->rowCount() == 1; }));
        QTest::keyClick(matches, Qt::Key_Down);
        QTest::keyClick(matches, Qt::Key_Return);
        QCOMPARE(picker.text(), "screws");
        window->press("addItem:counts");
        window->photograph("action-form");
        window->press("confirm");
        window->press("approve");
        QVERIFY(waitUntil([&] { return rig->quantityOf("screws") == 42; }));
    }

    void aFormProposesAndTheAuditSaysWhoChangedTheRow()
    {
        rig->configure(json(R"({"sources": {"shop": {"edits": false}}})"));
        rig->approve(rig->propose("bolts", 1).id);
        openType("stock");
        QVERIFY(lists("objects", {"bolts | 9 | NULL", "nuts | 100 | NULL", "screws | 10 | NULL"}));
        pick("objects", 1);
        window->press("proposeAction");
        VERIFY_SHOWS(*window, "parameter:item", "nuts");
        window->fill("parameter:amount", "ten");
        window->press("confirm");
        VERIFY_SHOWS(*window, "dialogRefusal", "amount must be a number");
        window->fill("parameter:amount", "500");
        window->press("confirm");
        VERIFY_SHOWS(*window, "dialogRefusal", "100");
        window->fill("parameter:amount", "7");
        window->press("confirm");
        window->press("approve");
        QVERIFY(lists("objects", {"bolts | 9 | NULL", "nuts | 93 | NULL", "screws | 10 | NULL"}));

        window->press("rowHistory");
        QVERIFY(lists("writes", {"stock item=nuts: quantity 100 → 93"}));
        const QString me = remote ? "ada2" : "ada";
        QCOMPARE(window->bylines("writes").first(), QString("Take · proposed by %1 · approved by %1").arg(me));
        rig->approve(rig->propose("nuts", 3).id);
        QVERIFY(waitUntil([&] { return window->rows("writes").size() == 2; }));
        window->press("clearAuditFilter");
        QVERIFY(waitUntil([&] { return window->rows("writes").size() == 3; }));

        window->choose("auditPeriod", "range");
        window->fill("auditUntil", "last week");
        VERIFY_SHOWS(*window, "auditMistake", "Write a time as");
        window->fill("auditUntil", "2001-2-3");
        VERIFY_SHOWS(*window, "writesEmpty", "No change matches");
        window->fill("auditUntil", QDate::currentDate().toString(Qt::ISODate));
        window->fill("auditRow", "bolts");
        window->press("showEvents");
        QVERIFY(waitUntil([&] { return window->rows("auditEvents").size() == 3; }));
        window->press("verifyAudit");
        VERIFY_SHOWS(*window, "auditVerdict", "The audit is intact");
    }

    void aSourceThatIsGoneSaysSo()
    {
        rig->configure(json(R"({"sources": {"shop": {"url": "sqlite:gone.db"}}})"));
        window->press("goToData");
        VERIFY_SHOWS(*window, "dataEmptyText", "gone.db");
        rig->configure(json(R"({"sources": {"shop": {"url": "sqlite:shop.db"}}})"));
        window->press("refreshData");
        VERIFY_SHOWS(*window, "objectCount", "rows");
    }

    void aSearchLeadsToTheMessageAndADeletionTakesItAway()
    {
        Turn manyCalls;
        for (int call = 0; call < 130; ++call)
            manyCalls = manyCalls.andCalls("run_sql", {{"sql", QString("SELECT %1").arg(call)}});
        rig->model().script({manyCalls, Turn::says("Done."), Turn::says("Hello.")});
        const Session session = rig->ask("Where is the zebra?");
        rig->ask("Another");

        run("zebra");
        QVERIFY(lists("hits", {"Where is the zebra?"}));
        window->key(Qt::Key_Return);
        auto& transcript = window->find<QAbstractItemView>("transcript");
        QVERIFY(waitUntil([&] { return transcript.currentIndex().data() == "Where is the zebra?"; }));
        QVERIFY(transcript.viewport()->rect().intersects(transcript.visualRect(transcript.currentIndex())));

        window->find("sessionStatus"); // The session is read apart from its messages.
        window->key(Qt::CTRL | Qt::Key_S);
        window->fill("fileNameEdit", rig->folder() + "/kept");
        window->key(Qt::Key_Return);
        VERIFY_SHOWS(*window, "sessionRefusal", "kept.md");
        VERIFY_CONTAINS(QString(readFile(rig->folder() + "/kept.md")), "> Where is the zebra?");
        QVERIFY(!(QFile::permissions(rig->folder() + "/kept.md") & (QFile::ReadGroup | QFile::ReadOther)));

        run("delete this");
        window->key(Qt::Key_Return);
        QVERIFY(!window->shown("deleteSessionDialog") && queryOf(rig->connection(), GetSession{session.id}));
        run("delete this");
        window->press("confirm");
        QVERIFY(waitUntil([&] { return !window->shown("deleteSessionDialog"); }));
        QVERIFY(lists("towerTree", {"Another"}));
        VERIFY_SHOWS(*window, "sessionTitle", "New session");
        QVERIFY(!queryOf(rig->connection(), GetSession{session.id}));
        window->key(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        VERIFY_SHOWS(*window, "hitsEmpty", "No message matches");
    }

    void onlyAnOperatorWhoIsAwayIsNotified()
    {
        const QSignalSpy notified(window->window().findChild<Tray*>(), &Tray::notified);
        rig->propose("bolts", 1);
        QVERIFY(waitUntil([&] { return window->waiting() == 1; }));
        QCOMPARE(notified.size(), 0);

        window->window().hide();
        QVERIFY(waitUntil([] { return !QApplication::activeWindow(); }));
        rig->propose("nuts", 1);
        QVERIFY(waitUntil([&] { return notified.size() == 1; }));
        QCOMPARE(notified.at(0).at(0).toString(), "ada proposes: Take");
        if (remote)
            return;
        rig->propose("nuts", 2);
        rig->propose("nuts", 3);
        QVERIFY(waitUntil([&] { return notified.size() == 2; }));
        QCOMPARE(notified.at(1).at(0).toString(), "ada proposes: Take, and 1 more");
    }

    void aLostConnectionKeepsTheRows()
    {
        Relay relay(remote ? *remote : rig->connection());
        window->window().showConnection(relay);
        openType("stock");
        pick("objects", 1);
        QVERIFY(waitUntil([&] { return window->canPress("rowHistory"); }));
        relay.cut();
        QVERIFY(!window->canPress("rowHistory") && !window->canPress("proposeAction"));
        QCOMPARE(window->rows("objects").size(), 3);
        rig->shop().run("DELETE FROM stock WHERE item = 'screws'");
        relay.restore();
        QVERIFY(lists("objects", {"bolts | 10 | NULL", "nuts | 100 | NULL"}));
        window.reset();
    }
};

BELAY_TEST(PagesTest)
#include "pages_test.moc"
