#include "models/base/digest.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/review_wording.h"
#include "tests/support/serving/browser.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/serving/web_client.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

constexpr auto filmsSql = R"(
    CREATE TABLE shelf (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE film (id INTEGER PRIMARY KEY, title TEXT, rate REAL, shelf INTEGER REFERENCES shelf);
    INSERT INTO shelf VALUES (1, 'Drama'), (2, 'Bargains');
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
    INSERT INTO film SELECT i, 'Film number ' || i, 0.99, 1 FROM n;)";

constexpr auto markup = R"(<img src=x onerror="document.title='run'"></textarea></style>%1)";

} // namespace

class PagesTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;

    [[nodiscard]] QString base() const { return QString("http://127.0.0.1:%1/").arg(m_rig->port()); }
    [[nodiscard]] QString pageOf(const Action& card) const { return base() + "inbox/" + card.id.text; }
    ActionStatus statusOf(const Action& card) { return m_rig->get(GetAction{card.id}).status; }

    std::unique_ptr<WebClient> visitor(const QString& token)
    {
        auto web = std::make_unique<WebClient>();
        web->post(base() + "login", {{"token", token}});
        return web;
    }

    Action edit(const QString& sql, const QString& reason = {})
    {
        return must(m_rig->send(ProposeAction{.action = "edit_rows", .params = {{"sql", sql}}, .reason = reason}));
    }

    Result<Pairing> pairingFor(const QString& token) { return queryOf(*connectTo(m_rig->link(token)), PairPhone{}); }

    static bool fitsThePhone(Browser& browser)
    {
        return browser.evaluate("innerWidth == 390 && document.documentElement.scrollWidth == 390") == true;
    }

private slots:
    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->shop().run(filmsSql);
        m_rig->configure({{"name", "Corner shop"}});
        m_rig->serve();
        m_rig->host().advertise(QUrl(base()));
    }

    void aDecisionNeedsTheGuardTheOriginAndTheDigest()
    {
        const Action card = m_rig->propose("bolts", 3);
        const Action other = m_rig->propose("nuts", 4);
        const QString token = m_rig->addToken("olga", Role::Operator);
        const auto web = visitor(token);
        HttpReply page = web->get(pageOf(card));
        VERIFY_CONTAINS(page.headers["content-security-policy"], "frame-ancestors 'none'");
        QVERIFY(!page.headers["content-security-policy"].contains("unsafe"));
        QCOMPARE(page.headers["x-frame-options"], "DENY");
        QVERIFY(!page.body.contains(token.toUtf8()));

        const http::Form shown = web->hiddenFields();
        const auto changed = [&shown](const char* name, const QString& value) {
            http::Form form = shown;
            form[name] = value;
            return form;
        };
        const auto another = visitor(m_rig->addToken("otto", Role::Operator));
        another->get(pageOf(card));
        for (const char* verb : {"/approve", "/reject", "/comments"}) {
            const QString address = pageOf(card) + verb;
            QCOMPARE(web->post(address, changed("guard", {})).status, 403);
            QCOMPARE(web->post(address, changed("guard", another->hiddenFields()["guard"])).status, 403);
            QCOMPARE(web->post(address, shown, {{"Origin", "http://127.0.0.1:1"}}).status, 403);
            QCOMPARE(web->post(address, shown, {{"Origin", "null"}}).status, 403);
            QCOMPARE(web->post(address, changed("digest", {})).status, 409);
            QCOMPARE(web->post(pageOf(other) + verb, shown).status, 409);
            QCOMPARE(web->get(address).status, 401);
        }
        QCOMPARE(web->post(base() + "actions/" + card.id.text + "/approve", {}).status, 401);
        QCOMPARE(statusOf(card), ActionStatus::Proposed);
        QCOMPARE(statusOf(other), ActionStatus::Proposed);

        for (int tap = 0; tap < 2; ++tap)
            QCOMPARE(web->post(pageOf(card) + "/approve", shown).status, 303);
        QCOMPARE(m_rig->quantityOf("bolts"), 7);
        const HttpReply late = web->post(pageOf(card) + "/reject", changed("text", "Too late"));
        QCOMPARE(late.status, 409);
        VERIFY_CONTAINS(late.body, "Too late</textarea>");
    }

    void aCardThatWentStaleRunsNothingAndLeadsToItsSuccessor()
    {
        const Action card = m_rig->propose("bolts", 3);
        const auto web = visitor(m_rig->addToken("olga", Role::Operator));
        web->get(pageOf(card));
        m_rig->shop().run("UPDATE stock SET quantity = 9 WHERE item = 'bolts'");
        const QString next = web->post(pageOf(card) + "/approve", web->hiddenFields()).headers["location"];
        const HttpReply page = web->get(next);
        QCOMPARE(m_rig->quantityOf("bolts"), 9);
        VERIFY_CONTAINS(page.body, "The data changed after this preview");
        VERIFY_CONTAINS(page.body, "inbox/" + m_rig->get(GetAction{card.id}).replacedBy.text);
    }

    void eachRoleSeesOnlyWhatItMay()
    {
        const Action card = m_rig->propose("bolts", 3);
        const QByteArray viewers = visitor(m_rig->addToken("vic", Role::Viewer))->get(pageOf(card)).body;
        VERIFY_CONTAINS(viewers, "bolts");
        QVERIFY(!viewers.contains("<textarea"));

        const QString token = m_rig->addToken("dana", Role::Member);
        const auto member = visitor(token);
        QCOMPARE(member->get(pageOf(card)).status, 404);
        const Json deletion{{"action", "edit_rows"}, {"params", {{"sql", "DELETE FROM stock WHERE item = 'nuts'"}}}};
        const QString own = stringIn(m_rig->call("POST /actions", deletion, token).json()["id"]);
        const QByteArray inbox = member->get(base() + "inbox").body;
        QVERIFY(inbox.contains(own.toUtf8()) && !inbox.contains(card.id.text.toUtf8()));
        const QByteArray members = member->get(base() + "inbox/" + own).body;
        VERIFY_CONTAINS(members, "id=\"comments\"");
        QVERIFY(!members.contains("770022") && !members.contains("id=\"approve\""));
        VERIFY_CONTAINS(m_rig->call("GET /inbox/" + own).body, "770022");
    }

    void aLinkWorksWithoutACookie()
    {
        const Action card = m_rig->propose("bolts", 3);
        WebClient web;
        VERIFY_CONTAINS(web.open(base()).body, "Sign in to Belay");
        web.get(m_rig->link() + "inbox/" + card.id.text);
        const QString next = web.post(card.id.text + "/reject", web.hiddenFields()).headers["location"];
        VERIFY_CONTAINS(web.get(next).body, "Rejected by owner");
    }

    void behindTlsTheCookieIsSecureAndTheHostIsKnown()
    {
        m_rig->configure({{"public_url", "https://belay.test"}});
        m_rig->get(GetWorkspace{});
        HttpReply reply = RawClient(m_rig->port())
                              .ask(httpRequest("POST /login", {"Host: belay.test", "Origin: https://belay.test"},
                                               QByteArray("token=") + ownerSecret));
        QCOMPARE(reply.status, 303);
        QVERIFY(reply.headers["set-cookie"].startsWith("__Host-") && reply.headers["set-cookie"].endsWith("; Secure"));
    }

    void aPairingWorksOnceForFiveMinutesAndEndsWithItsToken()
    {
        const QString token = m_rig->addToken("olga", Role::Operator);
        const QString replaced = must(pairingFor(token)).link;
        const QString link = must(pairingFor(token)).link;
        QVERIFY(!link.contains(token));
        WebClient phone;
        QCOMPARE(phone.post(replaced, {}).status, 404);
        VERIFY_CONTAINS(phone.get(link).body, "as olga, with the role operator");
        QCOMPARE(phone.get(base() + "inbox").status, 401);
        QCOMPARE(phone.post(link, {}).status, 303);
        VERIFY_CONTAINS(phone.get(base() + "inbox").body, ">olga<");
        QCOMPARE(WebClient().post(link, {}).status, 404);

        const QString late = must(pairingFor(token)).link;
        m_rig->advanceClock(5min);
        QCOMPARE(WebClient().post(late, {}).status, 404);

        const QString orphan = must(pairingFor(token)).link;
        must(m_rig->send(RevokeToken{"olga"}));
        VERIFY_CONTAINS(phone.get(base() + "inbox").body, "Your sign-in has ended");
        QCOMPARE(WebClient().post(orphan, {}).status, 403);

        VERIFY_ERROR(pairingFor(m_rig->addToken("bot", Role::Agent)), ErrorCode::Forbidden, "Only a person");
        m_rig->host().advertise({});
        VERIFY_ERROR(pairingFor(ownerSecret), ErrorCode::Unavailable, "belay serve");
    }

    void aPhoneReviewsCommentsAndDecides()
    {
        REQUIRE_PROGRAM("chromium");
        const Action prices = edit("UPDATE film SET rate = CASE id WHEN 31 THEN 12.9 ELSE 1.29 END", "The new tier.");
        const Action move = edit("UPDATE film SET shelf = 2 WHERE id = 7");
        const Action hostile = edit(QString("UPDATE stock SET note = '%1' WHERE item = 'nuts'")
                                        .arg(QString(markup).replace('\'', "''") + QString(300, 'W')),
                                    markup);
        Browser phone;
        phone.open(pageOf(prices));
        QCOMPARE(phone.text("h1"), "Sign in to Belay");
        phone.photograph("phone-token");
        phone.open(must(pairingFor(m_rig->addToken("olga", Role::Operator))).link);
        phone.photograph("phone-pair");
        phone.follow("#pair");
        QCOMPARE(phone.evaluate("document.cookie"), "");
        QCOMPARE(phone.evaluate("document.title"), "(3) Inbox of Corner shop - Belay");
        QVERIFY(fitsThePhone(phone));
        phone.photograph("phone-inbox");

        phone.follow(".list a");
        QCOMPARE(phone.text("h1"), cardTitle(prices));
        VERIFY_CONTAINS(phone.text(".alert"), ReviewWording::concerns(prices).at(0).text);
        const ChangeTally tally = m_rig->get(TallyChanges{prices.id});
        for (const CardNote& line : ReviewWording::pattern(tally.patterns.at(0)))
            VERIFY_CONTAINS(phone.text(), line.text);
        QCOMPARE(phone.text("#approve"), ReviewWording::approval(prices));
        phone.follow("#rows a");
        VERIFY_CONTAINS(phone.text("#rows"), "Film number 40");
        phone.open(pageOf(prices));
        phone.follow("a[href*=unusual]");
        QCOMPARE(phone.text("#rows h3"), "31 Film number 31");
        QVERIFY(fitsThePhone(phone));
        phone.photograph("phone-patterns");
        phone.fill("#text", "Number 31 is a slip.");
        phone.follow("#reject");
        QCOMPARE(m_rig->get(GetAction{prices.id}).note, "Number 31 is a slip.");

        phone.open(pageOf(hostile));
        phone.fill("#text", markup);
        phone.follow("#comments");
        QCOMPARE(phone.text("blockquote:last-of-type"), markup);
        QCOMPARE(phone.evaluate("document.images.length"), 0);
        phone.evaluate("document.querySelectorAll('details').forEach(folded => folded.open = true)");
        VERIFY_CONTAINS(phone.text("#rows"), QString(300, 'W'));
        QVERIFY(fitsThePhone(phone));
        phone.photograph("phone-markup");

        phone.open(pageOf(move));
        VERIFY_CONTAINS(phone.text("#rows dd"), "1 Drama → 2 Bargains");
        const QString background = "getComputedStyle(document.body).backgroundColor";
        phone.useDarkTheme(true);
        QCOMPARE(phone.evaluate(background), "rgb(22, 25, 31)");
        phone.useDarkTheme(false);
        QCOMPARE(phone.evaluate(background), "rgb(244, 245, 247)");
        phone.follow("#approve");
        VERIFY_CONTAINS(phone.text(), "Executed. Approved by olga");
        QCOMPARE(m_rig->shop().value("SELECT shelf FROM film WHERE id = 7"), 2);
        phone.photograph("phone-executed");

        phone.follow("#sign-out");
        QCOMPARE(phone.text("h1"), "Sign in to Belay");
        phone.open(m_rig->link());
        phone.open(base() + "docs");
        QCOMPARE(phone.complaints(), QStringList());
    }

    void anotherPageCanNeitherFrameACardNorPostToIt()
    {
        REQUIRE_PROGRAM("chromium");
        const Action card = m_rig->propose("bolts", 3);
        // It is on the same host, so the browser does send the cookie along.
        const QString html = QString("<iframe src='%1'></iframe><form method=post action='%1/approve'>"
                                     "<input name=digest value=%2><button>Win</button></form>")
                                 .arg(pageOf(card), card.digest);
        http::Listener otherSite(
            [&html](http::Exchange& exchange) {
                exchange.respond({200, "text/html", html.toUtf8()});
            },
            {});
        QVERIFY(otherSite.listen(QHostAddress::LocalHost));

        Browser phone;
        phone.open(pageOf(card));
        phone.fill("#token", m_rig->addToken("olga", Role::Operator));
        phone.follow("#use-token");
        QCOMPARE(phone.address(), pageOf(card));
        phone.open(QString("http://127.0.0.1:%1/").arg(otherSite.serverPort()));
        phone.follow("button");
        VERIFY_CONTAINS(phone.text(), "another Origin");
        VERIFY_CONTAINS(phone.complaints().join('\n'), "frame-ancestors");
        QCOMPARE(statusOf(card), ActionStatus::Proposed);
    }
};

BELAY_TEST(PagesTest)
#include "pages_test.moc"
