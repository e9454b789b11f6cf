#include "app/tools/workspace/workspace.h"
#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/towers/fake_herdr.h"
#include "tests/support/towers/outline.h"

#include <QTcpServer>

#include <csignal>

using namespace belay;
using namespace belay::test;

namespace {

Json towerAt(const QString& link, bool head = false)
{
    return {{"link", link}, {"head", head}};
}

QString tokenOfLink(const QString& link)
{
    return must(parseLink(link)).token;
}

/// `belay serve` on a rig's workspace.
struct RealServer
{
    RealServer(Rig& rig, const QString& key, int port = 0)
        : program({"serve", "-w", rig.folder(), "--port", QString::number(port), "--json"},
                  {.environment = {{"OPERATOR_KEY", key}}})
    {
        if (!program.waitFor("}\n"))
            abortTest(program.errors());
        link = stringIn(member(must(parseJson(program.output().toUtf8())), "link"));
    }

    [[nodiscard]] int port() const { return QUrl(link).port(); }
    [[nodiscard]] HttpReply call(const QByteArray& method, const QByteArray& path, const QByteArray& body = {}) const
    {
        return RawClient(port()).ask(httpRequest(method + ' ' + QUrl(link).path().toUtf8() + path, {}, body));
    }
    [[nodiscard]] QString others() const { return outline(must(decode<Tower>(call("GET", "tower").json())).others); }

    Program program;
    QString link;
};

} // namespace

class ServingTest : public QObject
{
    Q_OBJECT

private slots:
    void twoRealServersShowEachOther()
    {
        Rig alphaRig;
        Rig betaRig;
        const RealServer alpha(alphaRig, "alpha-secret");
        auto beta = std::make_unique<RealServer>(betaRig, "beta-secret");
        alphaRig.configure({{"towers", {{"Beta", towerAt(beta->link)}}}});
        betaRig.configure({{"towers", {{"Alpha", towerAt(alpha.link, true)}}}});
        QVERIFY(waitUntil([&] { return alpha.others() == "Beta:idle" && beta->others() == "Alpha:idle"; }));

        const auto attached = connectTo(alpha.link);
        const TowerWatch watch(*attached);
        VERIFY_OUTLINE(watch, others, "Beta:idle");
        const HttpReply proposed =
            beta->call("POST", "actions", R"({"action": "take", "params": {"item": "nuts", "amount": 1}})");
        QCOMPARE(proposed.status, 201);
        VERIFY_OUTLINE(watch, others, "Beta:waiting");
        QCOMPARE(watch.tower()->state, WorkState::Waiting);
        // Beta's own card does not come back to it by way of Alpha.
        QVERIFY(waitUntil([&] { return beta->others() == "Alpha:idle"; }));

        const int port = beta->port();
        beta.reset();
        VERIFY_OUTLINE(watch, others, "Beta:unreachable");
        QCOMPARE(watch.tower()->state, WorkState::Idle);
        beta = std::make_unique<RealServer>(betaRig, "beta-secret", port);
        VERIFY_OUTLINE(watch, others, "Beta:waiting");

        const Exit printed = runBelay({"tower", "-w", alphaRig.folder(), "--json"});
        VERIFY_EXIT(printed, 0);
        QCOMPARE(printed.json(), alpha.call("GET", "tower").json());
        const Exit link = runBelay({"tower", "-w", alphaRig.folder(), "--link"});
        QCOMPARE(QUrl(link.out.trimmed()).port(), alpha.port());
        QVERIFY(!(link.out + alpha.program.errors()).contains("-secret"));
    }

    void theHeadComesFirstAndNoLinkIsGivenAway()
    {
        ServedRig other;
        other.serve();
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        ServedRig rig;
        const QString headLink = other.link(other.addToken("alpha", Role::Viewer));
        rig.configure({{"towers",
                        {{"Mute", towerAt(loopbackLink(silent.serverPort(), "mute-secret"))},
                         {"Wrong", towerAt(other.link("wrong-secret"))},
                         {"Zenith", towerAt(headLink, true)}}}});
        rig.serve();
        const QString viewer = rig.addToken("vera", Role::Viewer);

        const HttpReply reply = rig.call("GET /tower", {}, viewer);
        const Tower tower = must(decode<Tower>(reply.json()));
        QCOMPARE(outline(tower.others), "Zenith:idle Mute:unreachable Wrong:unreachable");
        QCOMPARE(tower.others[0].role, RowRole::HeadTower);
        VERIFY_CONTAINS(tower.others[1].detail, "no answer within 3 s");
        VERIFY_CONTAINS(tower.others[2].detail, "token is wrong");
        QCOMPARE(rig.call("GET /tower?local=true").json()["others"], Json::array());
        QCOMPARE(rig.call("GET /tower?local=1").status, 400);
        const QString seen = reply.body + rig.call("GET /", {}, viewer).body;
        QVERIFY(!seen.contains("-secret") && !seen.contains(tokenOfLink(headLink)));
        QVERIFY(waitUntil([&] { return other.socketCount() == 0; }));

        for (const Role role : {Role::Viewer, Role::Agent, Role::Operator})
            VERIFY_ERROR(queryOf(*rig.host().connect({"x", role}), GetTowerLink{"Zenith"}), ErrorCode::Forbidden, "");
        VERIFY_ERROR(queryOf(*rig.host().connect({"x", Role::Agent}), GetTower{}), ErrorCode::Forbidden, "");
        QCOMPARE(rig.get(GetTowerLink{"Zenith"}).link, headLink);
        VERIFY_ERROR(queryOf(rig.connection(), GetTowerLink{"Nadir"}), ErrorCode::NotFound, "Nadir");
    }

    void whatAnAttachedClientFollowedEndsWithIt()
    {
        FakeHerdr herdr;
        ServedRig other;
        other.serve();
        ServedRig rig;
        rig.configure({{"towers", {{"Beta", towerAt(other.link())}}}});
        rig.serve();
        auto attached = connectTo(rig.link());
        auto first = std::make_unique<TowerWatch>(*attached);
        const TowerWatch second(*attached);
        QVERIFY(waitUntil([&] { return herdr.isWatched("p2") && other.socketCount() == 1; }));

        first.reset();
        herdr.setStatus("p2", "blocked");
        QVERIFY(waitUntil([&] { return second.tower() && second.tower()->state == WorkState::Waiting; }));
        attached.reset();
        QVERIFY(waitUntil([&] { return herdr.openConnections() == 0 && other.socketCount() == 0; }));
    }

    void theReadOnlyLinkOnlyReadsAndLastsOnlyAsLongAsItShould()
    {
        ServedRig rig;
        rig.start();
        QVERIFY(!rig.get(GetTower{}).hasLink);
        VERIFY_ERROR(queryOf(rig.connection(), GetReadOnlyLink{}), ErrorCode::Unavailable, "belay serve");

        rig.serve();
        QVERIFY(rig.get(GetTower{}).hasLink);
        const QString link = rig.get(GetReadOnlyLink{}).link;
        const QString token = tokenOfLink(link);
        const auto guest = connectTo(link);
        QCOMPARE(must(queryOf(*guest, GetWorkspace{})).you.role, Role::Viewer);
        VERIFY_ERROR(queryOf(*guest, GetReadOnlyLink{}), ErrorCode::Forbidden, "");
        QCOMPARE(rig.call("GET /", {}, token).status, 200);
        QCOMPARE(rig.call("POST /actions/" + rig.propose("nuts", 1).id.text + "/approve", {}, token).status, 403);

        // Whoever loses their token may have copied the link.
        rig.addToken("otto", Role::Operator);
        QCOMPARE(rig.call("DELETE /tokens/otto").status, 200);
        QVERIFY(reaches(*guest, ConnectionState::Closed));
        QCOMPARE(rig.call("GET /tower", {}, token).status, 401);
        QCOMPARE(rig.call("GET /tower", {}, tokenOfLink(rig.get(GetReadOnlyLink{}).link)).status, 200);

        rig.server().shutDown();
        QVERIFY(!rig.get(GetTower{}).hasLink);
    }

    void thePageIsPlainEscapedAndRefreshesItself()
    {
        ServedRig rig;
        rig.configure({{"name", "<i>Shop</i>"}});
        rig.serve();
        rig.model().script({Turn::calls("propose_action", taking("nuts", 1))});
        rig.ask("<script>%1 & \"co\"</script>");

        const HttpReply page = rig.call(QString("GET /%1/").arg(ownerSecret), {}, {});
        const QString html = QString::fromUtf8(page.body);
        VERIFY_CONTAINS(html, "&lt;script&gt;%1 &amp; &quot;co&quot;&lt;/script&gt;");
        VERIFY_CONTAINS(html, "<title>? waiting - &lt;i&gt;Shop");
        VERIFY_CONTAINS(html, R"(<meta http-equiv="refresh" content="5">)");
        for (const char* absent : {"<script", "<i>", "<form", "<button", "src=", "http://", ownerSecret})
            QVERIFY2(!html.contains(absent), absent);
        QCOMPARE(page.headers.at("referrer-policy"), "no-referrer");
        QVERIFY(!rig.call("GET /", {}, rig.addToken("bot", Role::Agent)).body.contains("&lt;script"));
    }

    void subagentsOfARealSessionComeAndAgeOut()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::calls("spawn_agent", {{"agent", "reader"}, {"task", "Take a nut."}}),
                            Turn::calls("propose_action", taking("nuts", 1)), Turn::says("Taken."),
                            Turn::says("So").held()});
        const TowerWatch watch(rig.connection());
        const Session session = rig.ask("Count");
        VERIFY_OUTLINE(watch, work, "Count:waiting(ops:directing(reader:waiting))");
        QCOMPARE(watch.tower()->work[0].children[0].children[0].tool, "propose_action");

        rig.approve(session.pendingActions.at(0));
        VERIFY_OUTLINE(watch, work, "Count:running(ops:running(reader:done))");
        rig.advanceClock(std::chrono::minutes(1));
        expire(watch, "period");
        VERIFY_OUTLINE(watch, work, "Count:running(ops:running)");
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 4; }));
        rig.model().release();
        VERIFY_OUTLINE(watch, work, "Count:done(ops:done)");
        rig.advanceClock(std::chrono::minutes(10));
        QCOMPARE(outline(rig.get(GetTower{}).work), "");
    }

    void theCommandDrawsItAndNoTextDrivesTheTerminal()
    {
        ServedRig rig;
        rig.serve();
        const Exit empty = runBelay({"tower", "-w", rig.folder()});
        VERIFY_EXIT(empty, 0);
        VERIFY_CONTAINS(empty.out, "Nothing is at work");
        VERIFY_EXIT(runBelay({"tower", "-w", rig.folder(), "--watch", "--link"}), 2);

        Program terminal({"tower", "--watch", "--attach", rig.link()}, {.terminal = true});
        Program pipe({"tower", "--watch", "--json", "-w", rig.folder()});
        QVERIFY(terminal.waitFor("Nothing is at work"));
        rig.model().script({Turn::says("So").held()});
        must(rig.send(StartSession{.prompt = "Count\x1b]0;owned\a"}));
        QVERIFY(terminal.waitFor("⟨U+001B⟩"));
        QVERIFY(terminal.waitFor("◓ running"));
        QVERIFY(pipe.waitFor(R"("state":"running")"));
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 1; }));
        rig.model().release();
        QVERIFY(terminal.waitFor("✓ done"));
        terminal.sendSignal(SIGINT);
        const Exit ended = terminal.waitForExit();
        VERIFY_EXIT(ended, 0);
        QVERIFY(!ended.out.contains("\x1b]") && !ended.out.contains('\a') && !ended.out.contains(ownerSecret));
    }

    void aMistakeInTheSettingsIsNamedWithoutTheLink_data()
    {
        QTest::addColumn<QString>("towers");
        QTest::addColumn<QString>("message");
        QTest::newRow("no link") << R"({"B": {}})"
                                 << "towers.B.link";
        QTest::newRow("no token") << R"({"B": {"link": "http://127.0.0.1:1/"}})"
                                  << "has no token";
        QTest::newRow("no scheme") << R"({"B": {"link": "127.0.0.1:1/secret/"}})"
                                   << "not an http";
        QTest::newRow("unset") << R"({"B": {"link": "${NOWHERE}"}})"
                               << "NOWHERE is not set";
        QTest::newRow("key") << R"({"B": {"link": "${LINK}", "haed": true}})"
                             << "head";
        QTest::newRow("name") << R"({" ": {"link": "${LINK}"}})"
                              << "needs a name";
        QTest::newRow("two heads")
            << R"({"A": {"link": "${LINK}", "head": true}, "B": {"link": "${LINK}", "head": true}})"
            << "Only one";
    }

    void aMistakeInTheSettingsIsNamedWithoutTheLink()
    {
        QFETCH(QString, towers);
        QFETCH(QString, message);
        const QTemporaryDir folder;
        writeFile(configPath(folder.path()), R"({"towers": )" + towers.toUtf8() + '}');
        QProcessEnvironment environment;
        environment.insert("LINK", "http://127.0.0.1:1/secret/");
        const Result<Config> config = loadConfig(folder.path(), environment);
        VERIFY_ERROR(config, ErrorCode::Configuration, message);
        QVERIFY(!config.error().message.contains("secret"));
    }
};

BELAY_TEST(ServingTest)
#include "serving_test.moc"
