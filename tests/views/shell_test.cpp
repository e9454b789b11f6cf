#include "app/config/config.h"
#include "tests/support/stage/relay.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QProcess>
#include <QSettings>
#include <QStackedWidget>
#include <QWindow>

using namespace belay;
using namespace belay::test;

class ShellTest : public QObject
{
    Q_OBJECT

private slots:
    void aLostConnectionKeepsTheRowsAndDisablesCommands()
    {
        const auto stage = Stage::shop();
        const Action action = stage->restock(1);
        Relay relay(stage->connection());
        WindowDriver window(relay);
        window.fill("composer", "hello");
        QVERIFY(waitUntil([&] { return window.canPress("approve") && window.canPress("send"); }));

        relay.cut();
        VERIFY_SHOWS(window, "connectionBanner", "Reconnecting… What you see is 1 s old");
        QCOMPARE(window.rows("changes").last(), "Item 1 (1) | 10 → 15");
        for (const char* button : {"approve", "reject", "edit", "send", "exportAudit"})
            QVERIFY2(window.shown(button) && !window.canPress(button), button);
        window.photograph("reconnecting");

        VERIFY_OK(sendTo(stage->connection(), RejectAction{action.id, "Not today"}));
        relay.restore();
        VERIFY_SHOWS(window, "cardOutcome", "Not today");
        QVERIFY(!window.shown("connectionBanner"));
        QVERIFY(window.canPress("send"));

        relay.closeWith({ErrorCode::Unauthorized, "This token was revoked."});
        VERIFY_SHOWS(window, "connectionBanner", "Disconnected. This token was revoked.");
        QVERIFY(!window.canPress("send"));
    }

    void aProblemOfTheEngineIsShownUntilItIsMended()
    {
        const auto stage = Stage::shop();
        WindowDriver window(stage->connection());
        const QByteArray sound = readFile(configPath(stage->folder()));
        writeFile(configPath(stage->folder()), R"({"nmae": "Shop"})");
        VERIFY_SHOWS(window, "problemBanner", "nmae");
        writeFile(configPath(stage->folder()), QByteArray(sound).replace("Shop", "Mended [*] & co"));
        VERIFY_SHOWS(window, "workspaceMenu", "Mended");
        QVERIFY(waitUntil([&] { return !window.shown("problemBanner"); }));
        QCOMPARE(window.window().windowHandle()->title(), "Mended [*] & co — Belay");
    }

    void aFailureToStartOffersTheWayOut()
    {
        const auto stage = Stage::shop();
        WindowDriver window({.openLocal = [&] { window.window().showConnection(stage->connection()); }});
        window.window().showFailure({ErrorCode::Configuration, "belay.json, line 3: expected a comma."});
        VERIFY_SHOWS(window, "startFailureText", "line 3");
        window.photograph("start-failure");
        window.press("openLocal");
        VERIFY_SHOWS(window, "workspaceMenu", "Shop");
    }

    void closingAsksOnlyWhileItsOwnAgentsWork()
    {
        const auto stage = Stage::shop();
        stage->model().script({Turn::says("Thinking").held()});
        WindowDriver owner(stage->connection());
        owner.window().setLocal(stage->connection(), [] { return true; });
        QVERIFY(owner.window().close());
        owner.window().show();

        WindowDriver guest(stage->connection());
        guest.window().setLocal(stage->connection(), [] { return false; });
        guest.say("Go");
        VERIFY_SHOWS(guest, "workingCount", "1 working");
        QVERIFY(guest.window().close());

        QVERIFY(!owner.window().close());
        VERIFY_SHOWS(owner, "dialogText", "Pending cards are kept");
        owner.photograph("close-dialog");
        owner.press("cancel");
        QVERIFY(owner.window().isVisible());
        QVERIFY(!owner.window().close());
        owner.press("confirm");
        QVERIFY(waitUntil([&] { return !owner.window().isVisible(); }));
    }

    void withoutAKeychainALinkIsUsedButNeverKeptOrShown()
    {
        QString attached;
        WindowDriver window({.attach = [&](const QString& link) -> Result<> {
            if (!link.startsWith("http"))
                return Error{ErrorCode::Invalid, "That is no link."};
            attached = link;
            return Done{};
        }});
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_A);
        VERIFY_SHOWS(window, "noKeychain", "not saved");
        QVERIFY(!window.canPress("rememberServer"));
        window.fill("attachLink", "nonsense");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "That is no link.");
        window.photograph("attach-dialog");

        window.fill("attachLink", " http://127.0.0.1:1/SECRET/ ");
        QVERIFY(!window.find<QLineEdit>("attachLink").displayText().contains("SECRET"));
        window.press("confirm");
        QCOMPARE(attached, "http://127.0.0.1:1/SECRET/");
        QVERIFY(!window.shown("attachDialog"));
        QVERIFY(!QSettings().contains("servers"));
    }

    void thePaletteRunsCommandsAndTheThemeIsRemembered()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        const Theme before = currentTheme();
        window.key(Qt::CTRL | Qt::Key_K);
        QVERIFY(window.rows("commands").contains("Reject…"));
        QVERIFY(!window.rows("commands").contains("Approve"));
        window.fill("commandSearch", "DARK switch");
        window.key(Qt::Key_Return);
        QVERIFY(currentTheme() != before);
        QVERIFY(waitUntil([&] { return window.window().grab().toImage().pixelColor(1, 1) == colorOf(Tone::Window); }));
        QCOMPARE(QSettings().value("theme").toString(), currentTheme() == Theme::Dark ? "dark" : "light");
        chooseTheme(before);
    }

    void thePaletteFindsACardATableADashboardAndASetting()
    {
        const auto stage = Stage::shop();
        const Action rejected = stage->restock(7);
        must(sendTo(stage->connection(), RejectAction{rejected.id}));
        must(sendTo(stage->connection(), SaveDashboard{.spec = json(R"({"title": "Zoo", "widgets": [
            {"type": "stat", "title": "All", "query": {"sql": "SELECT count(*) FROM items"}}]})")}));
        WindowDriver window(stage->connection());
        const auto goTo = [&window](const QString& text) {
            window.key(Qt::CTRL | Qt::Key_K);
            window.fill("commandSearch", text);
            window.key(Qt::Key_Return);
        };
        goTo(rejected.id.text);
        VERIFY_SHOWS(window, "cardParameters", "item=7");
        goTo("items");
        VERIFY_SHOWS(window, "typeTitle", "items");
        goTo("zoo");
        VERIFY_SHOWS(window, "boardTitle", "Zoo");
        goTo("settings rules");
        window.find("rules");
        window.photograph("settings");
    }

    void theTowerAndTheLogAreClosedOutsideSessionsAndTheCardHasTheRoom()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        QVERIFY(window.shown("tower") && window.shown("activity"));
        window.press("goToInbox");
        QVERIFY(!window.shown("tower") && !window.shown("activity"));
        QVERIFY(waitUntil([&] { return window.find("card").width() > window.window().width() * 2 / 3; }));
        window.key(Qt::CTRL | Qt::Key_J);
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_J);
        QVERIFY(window.shown("tower") && window.shown("activity"));
        window.photograph("panels");
        window.press("goToData");
        QVERIFY(!window.shown("card"));
    }

    void everyControlHasANameAndNoKeyMeansTwoThings()
    {
        const auto stage = Stage::demo();
        WindowDriver window(stage->connection());
        window.find("examplePrompt");
        for (const QWidget* widget : window.window().findChildren<QWidget*>()) {
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy()
                && widget->window() == &window.window())
                QVERIFY2(!widget->objectName().isEmpty() && !widget->accessibleName().isEmpty(),
                         widget->metaObject()->className());
        }
        // Two widgets may each have a key that works only while they have the focus, since they never both do.
        const auto isOwnKey = [](const QAction* action) { return action->shortcutContext() == Qt::WidgetShortcut; };
        // Nor are two pages ever on screen together.
        const auto areOnTwoPages = [](const QAction* one, const QAction* other) {
            const auto pageOf = [](const QObject* object) {
                const QObject* page = nullptr;
                for (; object; object = object->parent())
                    page = qobject_cast<QStackedWidget*>(object->parent()) ? object : page;
                return page;
            };
            return pageOf(one) && pageOf(other) && pageOf(one) != pageOf(other);
        };
        QMultiHash<QKeySequence, const QAction*> keys;
        for (const QAction* action : window.window().findChildren<QAction*>()) {
            for (const QAction* other : keys.values(action->shortcut()))
                QVERIFY2(areOnTwoPages(action, other)
                             || (isOwnKey(action) && isOwnKey(other) && action->parent() != other->parent()),
                         qPrintable(action->text() + " and " + other->text()));
            if (!action->shortcut().isEmpty())
                keys.insert(action->shortcut(), action);
        }
    }

    void theProgramAnswersWithoutADisplay_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("output");
        QTest::newRow("help") << QStringList{"--help"} << 0 << "--attach <LINK>";
        QTest::newRow("version") << QStringList{"--version"} << 0 << "belay-desktop 0.";
        QTest::newRow("unknown") << QStringList{"--nonsense"} << 2 << "nonsense";
        QTest::newRow("both") << QStringList{"-w", ".", "--attach", "http://127.0.0.1:1/x/"} << 2 << "not both";
    }

    void theProgramAnswersWithoutADisplay()
    {
        QFETCH(QStringList, arguments);
        QFETCH(int, status);
        QFETCH(QString, output);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.remove("DISPLAY");
        QProcess program;
        program.setProcessEnvironment(environment);
        program.setProcessChannelMode(QProcess::MergedChannels);
        program.start(programPath("belay-desktop"), arguments);
        QVERIFY(program.waitForFinished(60'000));
        VERIFY_CONTAINS(QString::fromUtf8(program.readAll()), output);
        QCOMPARE(program.exitCode(), status);
    }
};

BELAY_TEST(ShellTest)
#include "shell_test.moc"
