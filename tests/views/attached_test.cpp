#include "app/server/access/access.h"
#include "tests/support/program.h"
#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"
#include "views/setup/saved_servers.h"

#include <QAbstractButton>
#include <QUrl>

#include <csignal>

using namespace belay;
using namespace belay::test;

namespace {

/// The real `belay serve`, which comes back on the same port.
class ServerProcess
{
public:
    explicit ServerProcess(QString workspace) : m_workspace(std::move(workspace)) { start(); }

    void start()
    {
        m_program.emplace(QStringList{"serve", "-w", m_workspace, "--port", QString::number(m_link.port(0)), "--json"});
        if (!m_program->waitFor("\n"))
            abortTest("The server did not start: " + m_program->errors());
        m_link = QUrl(stringIn(member(must(parseJson(m_program->output().toUtf8())), "link")));
    }

    void freeze() { m_program->sendSignal(SIGSTOP); }

    void kill()
    {
        m_program->sendSignal(SIGKILL);
        m_program->waitForExit();
    }

    [[nodiscard]] Json run(const QStringList& words) const
    {
        return runBelay(words + QStringList{"-w", m_workspace, "--json"}).json();
    }

    /// With a new operator's token.
    [[nodiscard]] QString linkFor(const QString& name) const
    {
        QUrl link = m_link;
        link.setPath('/' + stringIn(member(run({"tokens", "add", name, "--role", "operator"}), "token")) + '/');
        return link.toString();
    }

private:
    QString m_workspace;
    QUrl m_link;
    std::optional<Program> m_program;
};

struct AttachedWindow
{
    explicit AttachedWindow(const QString& link) : access(must(Access::toLink(link))), window(access->connection()) { }

    [[nodiscard]] qsizetype timesLogged(const QString& event) const
    {
        return window.rows("activity").filter(event).size();
    }

    std::unique_ptr<Access> access;
    WindowDriver window;
};

} // namespace

class AttachedTest : public QObject
{
    Q_OBJECT

    static Json stock(Stage& stage) { return stage.database().value("SELECT stock FROM items WHERE id = 1"); }

    /// No event is handled between the clicks, so neither window can have heard of the other's.
    static void approveAtOnce(const AttachedWindow& first, const AttachedWindow& second)
    {
        for (QAbstractButton* approve :
             {&first.window.find<QAbstractButton>("approve"), &second.window.find<QAbstractButton>("approve")})
            approve->click();
    }

private slots:
    void serversBehindOneProxyAreSavedApart()
    {
        QCOMPARE(addressOf("https://host:8008/belay_token/"), "https://host:8008");
        QCOMPARE(addressOf("https://host/shop/belay_token/, https://other/belay_token/"), "https://host/shop");
    }

    void twoWindowsRaceForOneCardWhileTheServerIsKilled_data()
    {
        QTest::addColumn<bool>("killedBeforeReading");
        QTest::newRow("killed before it reads either approval") << true;
        QTest::newRow("killed while the winner's change is running") << false;
    }

    void twoWindowsRaceForOneCardWhileTheServerIsKilled()
    {
        QFETCH(bool, killedBeforeReading);
        const auto stage = Stage::shop();
        stage->stop();
        stage->model().respondWith([](const SeenRequest& request) {
            return request.results.empty()
                ? Turn::calls("propose_action", json(R"({"action": "restock", "params": {"item": 1, "units": 5}})"))
                : Turn::says("Restocked.");
        });
        ServerProcess server(stage->folder());
        AttachedWindow ann(server.linkFor("ann"));
        AttachedWindow bob(server.linkFor("bob"));
        ann.window.say("Restock the first item");
        QVERIFY(waitUntil([&] { return ann.window.canPress("approve") && bob.window.canPress("approve"); }));
        QCOMPARE(bob.window.rows("changes").last(), "Item 1 (1) | 10 → 15");
        bob.window.clickRow("towerTree", 0);

        // The lock keeps the change from being made until the server has died.
        stage->database().run("BEGIN IMMEDIATE");
        if (killedBeforeReading)
            server.freeze();
        approveAtOnce(ann, bob);
        if (!killedBeforeReading) {
            QVERIFY(waitUntil([&] { return ann.timesLogged("Action approved") == 1; }));
            // The loser's approval too must have been read.
            QVERIFY(waitUntil([&] { return ann.window.shown("cardRefusal") || bob.window.shown("cardRefusal"); }));
        }
        server.kill();
        for (AttachedWindow* operatorAt : {&ann, &bob}) {
            VERIFY_SHOWS(operatorAt->window, "connectionBanner", "Reconnecting");
            QCOMPARE(operatorAt->window.rows("changes").last(), "Item 1 (1) | 10 → 15");
            QVERIFY(!operatorAt->window.canPress("approve") && !operatorAt->window.canPress("reject"));
        }
        stage->database().run("ROLLBACK");
        QCOMPARE(stock(*stage), Json(10));

        server.start();
        if (killedBeforeReading) {
            // An approval that never arrived is not delivered late, so they race again.
            for (AttachedWindow* operatorAt : {&ann, &bob}) {
                VERIFY_SHOWS(operatorAt->window, "cardRefusal", "lost before the approval arrived");
                QVERIFY(waitUntil([&] { return operatorAt->window.canPress("approve"); }));
            }
            QCOMPARE(stock(*stage), Json(10));
            approveAtOnce(ann, bob);
        }
        for (AttachedWindow* operatorAt : {&ann, &bob}) {
            VERIFY_SHOWS(operatorAt->window, "cardStatus", "Executed");
            VERIFY_SHOWS(operatorAt->window, "sessionStatus", "Done");
            operatorAt->window.waitForPages("transcript");
            QVERIFY(waitUntil([&] { return operatorAt->window.rows("transcript").contains("Restocked."); }));
            QVERIFY(waitUntil([&] { return operatorAt->timesLogged("Session completed") == 1; }));
            QVERIFY(!operatorAt->window.shown("connectionBanner"));
        }
        QCOMPARE(stock(*stage), Json(15));

        const Action action = must(queryOf(ann.access->connection(), ListActions{})).items.at(0);
        const AttachedWindow& winner = action.decidedBy() == "ann" ? ann : bob;
        const AttachedWindow& loser = action.decidedBy() == "ann" ? bob : ann;
        VERIFY_SHOWS(loser.window, "cardRefusal", action.decidedBy());
        VERIFY_SHOWS(loser.window, "cardOutcome", "Approved by " + action.decidedBy());
        QCOMPARE(winner.window.text("cardRefusal"), "");

        const Page<Event> audit = must(queryOf(ann.access->connection(), ListEvents{}));
        QCOMPARE(ann.window.rows("activity").size(), std::ssize(audit.items));
        QCOMPARE(bob.window.rows("activity"), ann.window.rows("activity"));
        QCOMPARE(bob.window.rows("transcript"), ann.window.rows("transcript"));
        for (const char* event : {"Action proposed", "Action approved", "Action executed"})
            QCOMPARE(ann.timesLogged(event), 1);
    }

    void aChangeThatMayHaveRunIsResolvedByAPerson()
    {
        const auto stage = Stage::shop(Stage::shopSql, {{"receipts", false}});
        stage->restock(1);
        stage->stop();
        ServerProcess server(stage->folder());
        AttachedWindow ann(server.linkFor("ann"));
        WindowDriver& window = ann.window;
        VERIFY_SHOWS(window, "cardGuarantee", "at most once");
        stage->database().run("BEGIN IMMEDIATE");
        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Running");
        server.kill();
        stage->database().run("ROLLBACK");
        server.start();
        VERIFY_SHOWS(window, "cardStatus", "Outcome unknown");
        QVERIFY(waitUntil([&] { return window.waiting() == 1; }));
        window.photograph("unknown");

        window.press("resolve");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "Choose");
        window.press("resolveExecuted");
        window.fill("resolveNote", "Counted the shelf");
        window.photograph("resolve-dialog");
        window.press("confirm");
        VERIFY_SHOWS(window, "cardOutcome", "Counted the shelf");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QVERIFY(waitUntil([&] { return window.rows("changes").contains("Item 1 (1) | 10 → 15"); }));
        QVERIFY(window.waiting() == 0);
    }

    void aRevokedTokenEndsTheConnectionAndIsNeverShown()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        stage->stop();
        const ServerProcess server(stage->folder());
        const QString link = server.linkFor("ann");
        AttachedWindow ann(link);
        VERIFY_SHOWS(ann.window, "location", "ann (operator)");
        QVERIFY(waitUntil([&] { return ann.window.canPress("approve"); }));

        QVERIFY(!server.run({"tokens", "revoke", "ann"}).contains("error"));
        VERIFY_SHOWS(ann.window, "connectionBanner", "Disconnected.");
        VERIFY_SHOWS(ann.window, "connectionBanner", "revoked");
        QVERIFY(!ann.window.canPress("approve") && ann.window.canPress("openLocal"));
        const QString token = link.section('/', 3, 3);
        for (const QWidget* widget : ann.window.window().findChildren<QWidget*>()) {
            for (const char* property : {"text", "plainText", "toolTip", "accessibleName"})
                QVERIFY(!widget->property(property).toString().contains(token));
        }
    }
};

BELAY_TEST(AttachedTest)
#include "attached_test.moc"
