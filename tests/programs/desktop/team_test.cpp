#include "app/platform/remote/engine_address.h"
#include "app/programs/desktop/desktop.h"
#include "tests/support/node.h"
#include "tests/support/program.h"
#include "tests/support/serving/browser.h"
#include "tests/support/serving/identity_provider.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/windows/window_driver.h"

#include <QDesktopServices>

#include <csignal>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto refundsSql = R"(
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, balance INTEGER);
    CREATE TABLE refunds (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers, amount INTEGER);
    INSERT INTO customers VALUES (184, 'Vivian Ruiz', 0);)";

constexpr auto refundsConfig = R"json({
    "name": "Corner shop",
    "actions": {"refund": {
        "title": "Refund {amount} to {c.name}",
        "let": {"c": "SELECT name FROM customers WHERE id = :customer"},
        "params": {"customer": {"type": "integer"}, "amount": {"type": "integer", "minimum": 1}},
        "effects": ["INSERT INTO refunds (customer, amount) VALUES (:customer, :amount)",
                    "UPDATE customers SET balance = balance + :amount WHERE id = :customer"]}},
    "rules": [
        {"name": "small refunds", "tool": "refund", "who": "support", "arguments": {"amount": {"max": 50}},
         "decision": "allow"},
        {"name": "large refunds", "tool": "refund", "arguments": {"amount": {"above": 50}}, "decision": "ask",
         "approvals": 2, "from": "leads"}]})json";

Json refundOf(int amount)
{
    return {{"action", "refund"},
            {"params", {{"customer", 184}, {"amount", amount}}},
            {"reason", "Her order arrived broken."}};
}

} // namespace

/// A real `belay serve` with a real provider, the desktop and Chromium.
class TeamTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> m_shop;
    std::unique_ptr<IdentityProvider> m_provider;
    std::unique_ptr<Program> m_server;
    QUrl m_link;
    QUrl m_opened;

    [[nodiscard]] QString base() const { return m_link.resolved(QUrl("/")).toString(); }
    Json balance() { return m_shop->shop().value("SELECT balance FROM customers"); }

    void startServer()
    {
        m_server = std::make_unique<Program>(
            QStringList{"serve", "-w", m_shop->folder(), "--port", QString::number(m_link.port(0))});
        if (!m_server->waitFor("\n"))
            abortTest(m_server->errors());
        m_link = QUrl(m_server->output().trimmed());
    }

    Json run(const QStringList& words)
    {
        return runBelay(words + QStringList{"-w", m_shop->folder(), "--json"}).json();
    }

    static void enterAs(Browser& browser, const QString& login)
    {
        browser.fill("#login", login);
        browser.follow("#enter");
    }

public slots:
    void noteOpened(const QUrl& page) { m_opened = page; }

private slots:
    void initTestCase()
    {
        REQUIRE_NODE(22);
        REQUIRE_PROGRAM("chromium");
        REQUIRE_PROGRAM("zbarimg");
        WindowDriver::prepareApplication();
        QDesktopServices::setUrlHandler("http", this, "noteOpened");
        m_provider = std::make_unique<IdentityProvider>();
        m_shop = std::make_unique<Rig>();
        m_shop->shop().run(refundsSql);
        m_shop->configure(json(refundsConfig));
        startServer();
        const Json lead{{"groups", Json::array({"leads"})}};
        m_shop->configure({{"sign_in", m_provider->admit(m_link.port(), {{"lee", lead}, {"kim", lead}})}});
    }

    void cleanupTestCase() { QDesktopServices::unsetUrlHandler("http"); }

    void aSmallRefundRunsAtOnceAndALargeOneWaitsForTwoLeads()
    {
        const QString danas =
            stringIn(run({"tokens", "add", "dana", "--role", "member", "--group", "support"})["token"]);
        const auto dana = connectTo(linkTo(QUrl(base()), danas));

        // Lee signs in from the window.
        const Rig ownWorkspace;
        Desktop desktop(ownWorkspace.folder());
        desktop.start();
        WindowDriver window(desktop.window());
        window.find("workspaceMenu");
        window.key(Qt::CTRL | Qt::SHIFT | Qt::Key_A);
        window.press("signIn");
        window.fill("serverAddress", base());
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "signInProgress", "Finish in your browser");
        window.photograph("sign-in");
        Browser leesBrowser;
        leesBrowser.open(m_opened.toString());
        enterAs(leesBrowser, "lee");
        leesBrowser.photograph("phone-hand-over");
        leesBrowser.follow("a.button");
        VERIFY_CONTAINS(leesBrowser.text(), "You are signed in");
        VERIFY_SHOWS(window, "location", "lee (operator)");

        // Kim has been here before, and so was not added after the card.
        Browser phone;
        phone.open(base() + "login");
        enterAs(phone, "kim");
        phone.follow("#sign-out");

        m_shop->model().script({Turn::calls("propose_action", refundOf(50)), Turn::says("Refunded 50."),
                                Turn::calls("propose_action", refundOf(500)), Turn::says("Refunded 500.")});
        const SessionId small = must(sendTo(*dana, StartSession{.prompt = "Refund Vivian Ruiz 50"})).id;
        QVERIFY(waitUntil([&] { return !must(queryOf(*dana, GetSession{small})).working; }));
        QCOMPARE(balance(), 50);

        const SessionId large = must(sendTo(*dana, StartSession{.prompt = "Refund Vivian Ruiz 500"})).id;
        QVERIFY(waitUntil([&] { return !must(queryOf(*dana, GetSession{large})).pendingActions.empty(); }));
        const ActionId id = must(queryOf(*dana, GetSession{large})).pendingActions.front();
        const auto card = [&] { return must(queryOf(*dana, GetAction{id})); };
        QCOMPARE(sendTo(*dana, ApproveAction{.id = id}).error().code, ErrorCode::Forbidden);

        window.press("goToInbox");
        window.press("approve");
        QVERIFY(waitUntil([&] { return card().approvals.size() == 1; }));
        QCOMPARE(card().status, ActionStatus::Proposed);

        m_server->sendSignal(SIGKILL);
        m_server->waitForExit();
        QVERIFY(reaches(*dana, ConnectionState::Reconnecting));
        QCOMPARE(balance(), 50);
        startServer();
        QVERIFY(reaches(*dana, ConnectionState::Connected));

        // Kim follows a notification's link.
        phone.open(base() + "inbox/" + id.text);
        phone.photograph("phone-sign-in");
        phone.follow("a.button");
        VERIFY_CONTAINS(phone.text(".status"), "Needs 1 more of leads");
        QCOMPARE(phone.text("h1"), "Refund 500 to Vivian Ruiz");
        QCOMPARE(window.text("cardTitle"), phone.text("h1"));
        VERIFY_CONTAINS(phone.text(), "Approved so far by lee");
        VERIFY_CONTAINS(phone.text("#rows"), "Vivian Ruiz");
        phone.photograph("phone-card");
        QCOMPARE(balance(), 50);
        phone.follow("#approve");
        VERIFY_CONTAINS(phone.text(".status"), "Executed");
        QCOMPARE(balance(), 550);
        QCOMPARE(m_shop->shop().rows("SELECT amount FROM refunds ORDER BY id"), json("[[50], [500]]"));

        const Action done = card();
        QCOMPARE(done.requestedBy, "dana");
        QCOMPARE(done.approvals.size(), 2);
        QCOMPARE(done.approvals.at(0).by.name + ' ' + done.approvals.at(1).by.name, "lee kim");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(run({"audit", "verify"})["ok"], true);
        QCOMPARE(phone.complaints(), QStringList());
    }

    void theWindowPairsAPhoneByAQrCode()
    {
        const QString token = stringIn(run({"tokens", "add", "max", "--role", "operator"})["token"]);
        const auto connection = connectTo(linkTo(QUrl(base()), token));
        WindowDriver window(*connection);
        VERIFY_SHOWS(window, "location", "max (operator)");
        window.window().findChild<QAction*>("pairPhone")->trigger();
        VERIFY_SHOWS(window, "pairingNote", "It leads to 127.0.0.1");
        window.photograph("pairing");

        const QString picture = QDir::home().filePath("code.png");
        QVERIFY(window.find("pairDialog").grab().save(picture));
        QProcess camera;
        camera.start("zbarimg", {"--quiet", "--raw", "--nodbus", picture});
        QVERIFY(camera.waitForFinished());
        const QString link = camera.readAllStandardOutput().trimmed();
        QVERIFY(link.startsWith(base() + "pair/"));

        Browser phone;
        phone.open(link);
        phone.follow("#pair");
        VERIFY_CONTAINS(phone.text("header"), "max");
        phone.open(link);
        VERIFY_CONTAINS(phone.text(), "This code has been used");
    }
};

BELAY_TEST(TeamTest)
#include "team_test.moc"
