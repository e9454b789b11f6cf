#include "tests/support/serving/served_rig.h"
#include "tests/support/towers/fake_herdr.h"
#include "tests/support/towers/outline.h"
#include "tests/support/windows/window_driver.h"
#include "views/tower/tower_panel.h"

#include <QClipboard>
#include <QSignalSpy>

using namespace belay;
using namespace belay::test;

namespace {

QModelIndex towerRow(WindowDriver& window, const QString& name)
{
    const QAbstractItemModel& model = *window.find<QTreeView>("towerTree").model();
    QModelIndexList found;
    const auto isThere = [&] {
        found = model.match(model.index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly | Qt::MatchRecursive);
        return !found.isEmpty();
    };
    if (!waitUntil(isThere))
        abortTest("The tower has no row called " + name);
    return found.first();
}

void clickTowerRow(WindowDriver& window, const QString& name, bool twice = false)
{
    auto& tree = window.find<QTreeView>("towerTree");
    const QModelIndex index = towerRow(window, name);
    tree.scrollTo(index);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(index).center());
    if (twice)
        QTest::mouseDClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(index).center());
}

} // namespace

class TowerTest : public QObject
{
    Q_OBJECT

private slots:
    void itShowsWhoNeedsAPersonAndNeverTakesTheFocus()
    {
        FakeHerdr herdr;
        herdr.setStatus("p3", "working");
        ServedRig other;
        other.serve();
        ServedRig rig;
        rig.configure(
            {{"name", "Alpha"},
             {"towers", {{"Beta", {{"link", other.link()}, {"head", true}}}, {"Gamma", {{"link", other.link("x")}}}}}});
        rig.serve();
        const auto attached = connectTo(rig.link());
        WindowDriver window(*attached);
        window.fill("composer", "half a thought");
        const QWidget* focused = QApplication::focusWidget();
        QVERIFY(focused);

        rig.model().script({Turn::says("Ten."), Turn::calls("spawn_agent", {{"agent", "reader"}, {"task", "Take."}}),
                            Turn::calls("propose_action", taking("nuts", 1))});
        rig.ask("Count bolts");
        rig.ask("Restock north");
        VERIFY_SHOWS(window, "towerState", "waiting");
        QCOMPARE(window.text("towerName"), "Alpha tower");
        const auto describe = [&window](const char* name) {
            return towerRow(window, name).data(Qt::AccessibleDescriptionRole).toString();
        };
        QVERIFY(waitUntil([&] { return describe("reader") == "subagent, waiting, propose_action"; }));
        QVERIFY(waitUntil([&] { return describe("fixer") == "Herdr agent, running"; }));
        QVERIFY(waitUntil([&] { return describe("Gamma").contains("unreachable"); }));
        VERIFY_CONTAINS(window.window().windowTitle(), "? waiting");
        QCOMPARE(towerRow(window, "reader").parent().parent().data(), "Restock north");
        QCOMPARE(QApplication::focusWidget(), focused);

        window.press("copyTowerLink");
        VERIFY_SHOWS(window, "towerNote", "Link copied");
        QCOMPARE(must(queryOf(*connectTo(QApplication::clipboard()->text()), GetWorkspace{})).you.role, Role::Viewer);
        clickTowerRow(window, "reader");
        VERIFY_SHOWS(window, "sessionTitle", "Restock north");
        QCOMPARE(QApplication::focusWidget(), focused);
        for (const QWidget* part : window.find("tower").findChildren<QWidget*>())
            QVERIFY2(part->focusPolicy() == Qt::NoFocus || part->focusProxy(), part->metaObject()->className());
        window.photograph("tower");

        rig.stopServing();
        QVERIFY(waitUntil([&] { return !window.shown("copyTowerLink"); }));
        QVERIFY(window.rows("towerTree").contains("Restock north"));
    }

    void aClosedRowStaysClosedAndAProposalOpensItsCard()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("One."), Turn::says("Two."), Turn::says("Again").held()});
        const Session first = rig.ask("First");
        WindowDriver window(rig.connection());
        auto& tree = window.find<QTreeView>("towerTree");
        QVERIFY(tree.isExpanded(towerRow(window, "First")));
        tree.collapse(towerRow(window, "First"));
        QVERIFY(!window.shown("copyTowerLink"));

        rig.ask("Second");
        must(rig.send(SendMessage{.id = first.id, .text = "And?"}));
        VERIFY_SHOWS(window, "towerState", "running");
        QVERIFY(tree.isExpanded(towerRow(window, "Second")));
        QVERIFY(!tree.isExpanded(towerRow(window, "First")));

        rig.propose("nuts", 1);
        const Action later = rig.propose("bolts", 7);
        QVERIFY(waitUntil([&] { return window.rows("towerTree").count("Take") == 2; }));
        const QSignalSpy opened(&window.find<TowerPanel>("tower"), &TowerPanel::actionRequested);
        window.clickRow("towerTree", 1);
        QCOMPARE(opened.value(0).value(0).value<ActionId>(), later.id);
        QVERIFY(waitUntil([&] { return window.rows("changes").join(' ').contains("bolts"); }));
    }

    void aSessionIsListedOnceHoweverOldItIs()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("One."), Turn::says("Two.")});
        rig.ask("Old");
        rig.advanceClock(std::chrono::hours(1));
        rig.ask("Recent");
        WindowDriver window(rig.connection());
        VERIFY_SHOWS(window, "towerState", "done");
        QVERIFY(waitUntil([&] { return window.rows("towerTree") == QStringList({"Recent", "Old"}); }));
        window.key(Qt::ALT | Qt::Key_Down);
        VERIFY_SHOWS(window, "sessionTitle", "Recent");
        window.key(Qt::ALT | Qt::Key_Down);
        VERIFY_SHOWS(window, "sessionTitle", "Old");
    }

    void activatingAnotherTowerAttachesAnAdminToIt()
    {
        ServedRig other;
        other.serve();
        Rig rig;
        rig.configure({{"towers", {{"Beta", {{"link", other.link()}}}}}});
        rig.start();
        const auto asOperator = rig.host().connect({"otto", Role::Operator});
        QStringList attached;
        WindowDriver window({.attach = [&](const QString& link) -> Result<> {
            attached << link;
            window.window().showConnection(*asOperator);
            return Done{};
        }});
        window.window().showConnection(rig.connection());
        clickTowerRow(window, "Beta", true);
        QVERIFY(waitUntil([&] { return !attached.isEmpty(); }));
        QVERIFY(waitUntil([&] { return rig.connection().children().isEmpty(); }));

        towerRow(window, "Beta");
        window.key(Qt::CTRL | Qt::Key_K);
        window.fill("commandSearch", "attach beta");
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "towerNote", "Only an admin");
        QCOMPARE(attached, QStringList{other.link()});
    }

    void theSpinnerTurnsOnlyWhileSomethingWorksInView()
    {
        Rig rig;
        rig.start();
        WorkspaceModel workspace(rig.connection());
        Ticker ticker;
        QAction newSession;
        auto panel = std::make_unique<TowerPanel>(workspace, ticker, &newSession);
        panel->show();
        QVERIFY(!ticker.isRunning());
        rig.model().script({Turn::says("So").held(), Turn::says("So").held()});
        const Session session = must(rig.send(StartSession{.prompt = "Count"}));
        QVERIFY(waitUntil([&] { return ticker.isRunning() && rig.model().requestCount() == 1; }));
        panel->hide();
        QVERIFY(!ticker.isRunning());
        panel->show();
        QVERIFY(ticker.isRunning());
        must(rig.send(StopSession{session.id}));
        QVERIFY(waitUntil([&] { return !ticker.isRunning(); }));

        must(rig.send(StartSession{.prompt = "Again"}));
        QVERIFY(waitUntil([&] { return ticker.isRunning(); }));
        panel.reset();
        QVERIFY(!ticker.isRunning());
    }

    void eachStateHasItsOwnShapeAndColour()
    {
        QSet<QString> icons;
        QSet<QRgb> colours;
        for (const QString& name : allNames<WorkState>()) {
            const Status status = statusOf(*enumNamed<WorkState>(name));
            QVERIFY(QFile::exists(":/icons/" + status.icon + ".svg"));
            icons << status.icon;
            colours << colorOf(status.tone).rgb();
        }
        QCOMPARE(icons.size(), 7);
        QCOMPARE(colours.size(), 7);
    }
};

BELAY_TEST(TowerTest)
#include "tower_test.moc"
