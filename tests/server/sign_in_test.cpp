#include "models/base/digest.h"
#include "tests/support/node.h"
#include "tests/support/program.h"
#include "tests/support/serving/identity_provider.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/serving/web_client.h"

#include <QDir>
#include <QRegularExpression>

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

Json staff()
{
    return json(R"({
        "lee": {"groups": ["everyone", "support", "leads"], "email": "lee@shop.test", "email_verified": true},
        "dana": {"groups": ["support"], "email": "lee@shop.test", "email_verified": false, "preferred_username": "Dana"},
        "guest|7": {"groups": ["support"]},
        "eve": {"groups": ["everyone", "Leads"]}})");
}

QString handOverCodeIn(const HttpReply& page)
{
    return QRegularExpression("class=\"code\">(\\w+)<").match(QString::fromUtf8(page.body)).captured(1);
}

} // namespace

class SignInTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<IdentityProvider> m_provider;
    std::unique_ptr<ServedRig> m_rig;
    std::unique_ptr<WebClient> m_web;

    [[nodiscard]] QString base() const { return QString("http://127.0.0.1:%1/").arg(m_rig->port()); }

    void configure(const Json& patch)
    {
        m_rig->configure(patch);
        m_rig->get(GetWorkspace{});
    }

    /// In a new browser, as far as the address to which the provider sends it back.
    QString callbackFor(const QString& login, const QString& start = {})
    {
        m_web = std::make_unique<WebClient>();
        m_web->open(start.isEmpty() ? base() + "login" : start);
        return m_web->open("?login=" + QUrl::toPercentEncoding(login), "/login/callback").headers["location"];
    }

    HttpReply signIn(const QString& login, const QString& start = {})
    {
        const QString callback = callbackFor(login, start);
        return m_web->open(callback);
    }

    std::vector<AccessToken> tokens() { return m_rig->get(ListTokens{}).items; }

    static QString pageAskedBy(Program& login)
    {
        QString page;
        if (!waitUntil([&] {
                page = QRegularExpression("http://\\S+challenge=\\w+&port=\\d+(?=\\D)")
                           .match(login.errors() + login.output())
                           .captured();
                return !page.isEmpty() || !login.isRunning();
            }))
            abortTest(login.errors());
        return page;
    }

private slots:
    void initTestCase()
    {
        REQUIRE_NODE(22);
        m_provider = std::make_unique<IdentityProvider>();
    }

    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve();
        configure({{"public_url", base()}, {"sign_in", m_provider->admit(m_rig->port(), staff())}});
    }

    void groupsGiveTheirHighestRoleAndTheCookieOpensOnlyPages()
    {
        const Action card = m_rig->propose("bolts", 3);
        const QString callback = callbackFor("lee", base() + "login?card=" + card.id.text);
        HttpReply admitted = m_web->get(callback);
        VERIFY_CONTAINS(admitted.headers["set-cookie"], "; Max-Age=43200; Path=/; HttpOnly; SameSite=Lax");
        VERIFY_CONTAINS(m_web->get(admitted.headers["location"]).body, card.id.text.toUtf8());
        QCOMPARE(m_web->get(base() + "actions").status, 401);

        const AccessToken token = tokens().at(0);
        QCOMPARE(token.person, "lee@shop.test");
        QCOMPARE(token.role, Role::Operator);
        QCOMPARE(token.groups, QStringList({"leads", "support"}));
        QCOMPARE(token.subject, m_provider->issuer() + " lee");

        m_rig->advanceClock(13h);
        m_provider->control({{"forge", {{"claims", {{"exp", 4'000'000'000}}}}}});
        QCOMPARE(signIn("lee").status, 200);
        QCOMPARE(tokens().size(), 1);
    }

    void aSignInEndsAfterItsHours()
    {
        configure({{"sign_in", {{"hours", 0.0003}}}});
        signIn("lee");
        QCOMPARE(tokens().size(), 1);
        QVERIFY(waitUntil([&] { return m_web->get(base() + "inbox").status == 401; }));
    }

    void aPersonIsNamedOnlyByWhatTheyCannotChoose()
    {
        VERIFY_CONTAINS(signIn("dana").body, ">dana<");
        QCOMPARE(tokens().at(0).role, Role::Member);
        VERIFY_CONTAINS(signIn("guest|7").body, ">guest7-");

        configure({{"sign_in", {{"name_claim", "email"}}}});
        VERIFY_CONTAINS(signIn("dana").body, ">dana<");
        VERIFY_CONTAINS(signIn("lee").body, ">lee@shop.test<");
    }

    void somebodyInNoMappedGroupGetsNothingAndKeepsNothing()
    {
        const HttpReply refused = signIn("eve");
        QCOMPARE(refused.status, 403);
        VERIFY_CONTAINS(refused.body, "eve is in no group");
        QCOMPARE(m_web->get(base() + "inbox").status, 401);
        QVERIFY(tokens().empty());

        QCOMPARE(signIn("lee").status, 200);
        const std::unique_ptr<WebClient> earlier = std::move(m_web);
        m_provider->control({{"people", {{"lee", Json::object()}}}});
        QCOMPARE(signIn("lee").status, 403);
        QCOMPARE(earlier->get(base() + "inbox").status, 401);
    }

    void groupsMayComeFromTheTokenAndFromANestedClaim()
    {
        configure({{"sign_in", {{"groups_claim", "realm.roles"}}}});
        VERIFY_CONTAINS(signIn("eve").body, "sent no claim");
        m_provider->control({{"forge", {{"claims", {{"realm", {{"roles", Json::array({"leads"})}}}}}}}});
        QCOMPARE(signIn("eve").status, 200);
        QCOMPARE(tokens().at(0).role, Role::Operator);
    }

    void aWrongIdTokenIsRefused_data()
    {
        QTest::addColumn<Json>("forgery");
        QTest::addColumn<QString>("fault");
        const auto claim = [](const char* name, const Json& value) { return Json{{"claims", {{name, value}}}}; };
        QTest::newRow("another audience") << claim("aud", "payroll") << "another audience";
        QTest::newRow("a shared audience") << claim("aud", Json::array({"belay", "payroll"})) << "another audience";
        QTest::newRow("another party") << claim("azp", "payroll") << "another audience";
        QTest::newRow("another issuer") << claim("iss", "http://localhost") << "another issuer";
        QTest::newRow("expired") << claim("exp", 1'000'000'000) << "has expired";
        QTest::newRow("no expiry") << claim("exp", Json()) << "has expired";
        QTest::newRow("not yet valid") << claim("nbf", 4'000'000'000) << "not yet valid";
        QTest::newRow("another nonce") << claim("nonce", "1") << "another sign-in";
        QTest::newRow("another person") << claim("sub", "dana") << "somebody else";
        QTest::newRow("unsigned") << Json{{"key", "none"}} << "not signed with an RSA";
        QTest::newRow("signed with the client's secret") << Json{{"key", "secret"}} << "not signed with an RSA";
    }
    void aWrongIdTokenIsRefused()
    {
        QFETCH(Json, forgery);
        QFETCH(QString, fault);
        m_provider->control({{"forge", forgery}});
        const HttpReply refused = signIn("lee");
        VERIFY_CONTAINS(refused.body, fault);
        QCOMPARE(refused.status, 401);
        QVERIFY(tokens().empty());
    }

    void aGenuineTokenExpiresToo()
    {
        m_rig->advanceClock(2h);
        VERIFY_CONTAINS(signIn("lee").body, "has expired");
    }

    void aNewKeyIsTrustedAtOnceAndTheOldOneNoLonger()
    {
        QCOMPARE(signIn("lee").status, 200);
        for (const char* algorithm : {"ES256", "PS256", "RS256", "RS256"}) {
            m_provider->control({{"alg", algorithm}});
            QCOMPARE(signIn("lee").status, 200);
        }
        m_provider->control({{"forge", {{"key", "retired"}}}});
        VERIFY_CONTAINS(signIn("lee").body, "not signed with a key that the provider publishes");
    }

    void theAnswerCountsOnceAndOnlyInTheBrowserThatAsked()
    {
        const QString callback = callbackFor("lee");
        WebClient other;
        VERIFY_CONTAINS(other.get(callback).body, "another browser");

        // With its own state, another browser still lacks the verifier.
        const QString state =
            http::fieldOf(http::parseForm(other.get(base() + "login").headers["location"].split('?').last()), "state");
        VERIFY_CONTAINS(other.get(callback).body, "another browser");
        VERIFY_CONTAINS(other.get(QString(callback).replace(QRegularExpression("state=\\w+"), "state=" + state)).body,
                        "invalid_grant");
        QVERIFY(tokens().empty());

        const QString second = callbackFor("lee");
        VERIFY_CONTAINS(m_web->get(QString(second).replace("iss=http", "iss=https")).body, "Another provider");
        m_rig->serve();
        QCOMPARE(m_web->open(second).status, 200);
        QCOMPARE(m_web->open(second).status, 401);
        QCOMPARE(tokens().size(), 1);
    }

    void aProvidersRefusalOrAbsenceIsExplained()
    {
        VERIFY_CONTAINS(signIn("nobody").body, "access_denied");
        configure({{"sign_in", {{"client_secret", "wrong"}}}});
        VERIFY_CONTAINS(signIn("lee").body, "invalid_client");
        configure({{"sign_in", {{"issuer", m_provider->issuer() + '/'}}}});
        VERIFY_CONTAINS(m_web->get(base() + "login").body, "must be exactly that");
        configure({{"sign_in", {{"issuer", base()}}}});
        VERIFY_CONTAINS(m_web->get(base() + "login").body, "did not give its description");
    }

    void anotherNameOfTheServerLeadsToItsPublicOne()
    {
        QCOMPARE(signIn("lee", QString("http://localhost:%1/login").arg(m_rig->port())).status, 200);
    }

    void aProgramsCodeNeedsItsVerifierAndWorksOnce()
    {
        const QString start = base() + "login?challenge=" + digestOf("verifier");
        const auto redeem = [this](const QString& code, const char* verifier) {
            return m_rig->call("POST /login/token", {{"code", code}, {"verifier", verifier}}, {});
        };
        const QString code = handOverCodeIn(signIn("lee", start));
        QCOMPARE(m_web->get(base() + "inbox").status, 401);
        QCOMPARE(redeem(code, "another").status, 401);
        const QString token = stringIn(redeem(code, "verifier").json()["token"]);
        QCOMPARE(m_rig->call("GET /workspace", {}, token).json()["you"]["name"], "lee@shop.test");
        QCOMPARE(redeem(code, "verifier").status, 401);

        const QString late = handOverCodeIn(signIn("lee", start));
        m_rig->advanceClock(5min);
        QCOMPARE(redeem(late, "verifier").status, 401);
        QCOMPARE(redeem(QString(20'000, 'x'), "verifier").status, 413);
    }

    void theTerminalSignsInAndOut()
    {
        Program login({"login", base(), "--no-browser"});
        const QString page = QString::fromUtf8(signIn("lee", pageAskedBy(login)).body);
        const QString back = QRegularExpression("http://127.0.0.1:\\d+/\\?code=\\w+").match(page).captured();
        VERIFY_CONTAINS(m_web->get(back + "x").body, "The code is wrong");
        VERIFY_CONTAINS(m_web->get(back).body, "You are signed in");
        const Exit done = login.waitForExit();
        VERIFY_EXIT(done, 0);
        VERIFY_CONTAINS(done.out, "Signed in as lee@shop.test, with the role operator, until");
        QVERIFY(!(done.out + done.err).contains("belay_"));
        const QFileInfo kept(QDir::home().filePath(".belay/logins.json"));
        QVERIFY(kept.exists() && !kept.permission(QFile::ReadGroup) && !kept.permission(QFile::ReadOther));

        const Action card = m_rig->propose("bolts", 3);
        VERIFY_EXIT(runBelay({"actions", "approve", card.id.text, "--attach", base()}), 0);
        QCOMPARE(m_rig->get(GetAction{card.id}).decidedBy(), "lee@shop.test");

        const QString token = stringIn(must(parseJson(readFile(kept.filePath()))).front());
        VERIFY_EXIT(runBelay({"logout", base()}), 0);
        QCOMPARE(m_rig->call("GET /workspace", {}, token).status, 401);
        QCOMPARE(m_rig->call("GET /health", {}, {}).status, 200);
        QCOMPARE(signIn("lee").status, 200);
        VERIFY_CONTAINS(runBelay({"actions", "list", "--attach", base()}).err, "belay login");
    }

    void theCodeCanBePastedAtATerminal()
    {
        Program login({"login", base(), "--no-browser"}, {.terminal = true});
        const QString code = handOverCodeIn(signIn("dana", pageAskedBy(login)));
        QVERIFY(login.waitFor("paste its code"));
        login.type("mistyped\n");
        QVERIFY(login.waitFor("The code is wrong"));
        login.type(code.toUtf8() + '\n');
        QVERIFY(login.waitFor("Signed in as dana, with the role member"));
        VERIFY_EXIT(login.waitForExit(), 0);
    }

    void theTerminalSaysWhyItCannotSignIn()
    {
        configure({{"sign_in", nullptr}});
        VERIFY_CONTAINS(runBelay({"login", base(), "--no-browser"}).err, "Ask its admin for a token");
        VERIFY_EXIT(runBelay({"login", base() + newSecret()}), 2);
    }

    void aClientMayHaveNoSecret()
    {
        m_provider = std::make_unique<IdentityProvider>();
        m_provider->admit(m_rig->port(), staff());
        m_provider->control({{"secret", nullptr}});
        configure({{"sign_in", m_provider->admit(m_rig->port(), staff())}});
        QCOMPARE(signIn("lee").status, 200);
    }
};

BELAY_TEST(SignInTest)
#include "sign_in_test.moc"
