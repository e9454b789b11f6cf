#include "app/server/rest/routes.h"
#include "tests/server/heist/script.h"
#include "tests/support/program.h"

using namespace belay;
using namespace belay::test;

class LoopbackTest : public QObject
{
    Q_OBJECT

private slots:
    void onlyTheHeistRoutesAndTheFeedAreOpened()
    {
        HeistRig rig;
        rig.model().script({Turn::calls("propose_action", taking("bolts", 1))});
        rig.startCrew("h", {{"mole", false}});
        const ActionId action = rig.rest({"h"}).pendingActions.at(0);
        for (const Route& route : routes()) {
            if (!route.permission || route.path.startsWith("/api/") || route.path == "/ws")
                continue;
            const QString path =
                QString(route.path).replace("{id}", route.path.startsWith("/actions") ? action.text : "h");
            QCOMPARE(route.path + QString::number(rig.plain(route.method + ' ' + path).status), route.path + "401");
        }
        QCOMPARE(rig.get(GetAction{action}).status, ActionStatus::Proposed);
    }

    void itTakesALocalHostAndNoForeignOriginProxyOrWrongToken()
    {
        ServedRig rig;
        rig.serve({}, {.hosts = {{"belay.example"}}, .trustsLoopback = true});
        const auto status = [&rig](const QByteArrayList& headers) {
            return rig.call("GET /api/heist/active", {}, {}, headers).status;
        };
        QCOMPARE(status({}), 200);
        QCOMPARE(status({"Host: localhost:8008", "Origin: http://localhost:8008"}), 200);
        QCOMPARE(status({"Host: belay.example"}), 401);
        QCOMPARE(status({"Host: other.example"}), 403);
        QCOMPARE(status({"Origin: https://belay.example"}), 401);
        QCOMPARE(status({"Origin: http://other.example"}), 403);
        QCOMPARE(status({"Origin: null"}), 403);
        QCOMPARE(status({"X-Forwarded-For: 192.0.2.1"}), 401);
        QCOMPARE(status({"Authorization: Bearer wrong"}), 401);
        QCOMPARE(rig.call("GET /wrong/api/heist/active", {}, {}).status, 401);
        QCOMPARE(rig.call("GET /ws", {}, {}, upgradeHeaders() << "Origin: http://other.example").status, 403);
        QCOMPARE(rig.call("POST /api/heist/x/stop", {}, rig.addToken("vic", Role::Viewer)).status, 403);
        QCOMPARE(
            RawClient(readAnnouncement(rig.folder()).value().port).ask(httpRequest("GET /api/heist/active")).status,
            401);
    }

    void anotherSessionIsAsAbsentAsAnUnknownOne_data()
    {
        QTest::addColumn<QString>("id");
        QTest::newRow("started another way") << "private";
        QTest::newRow("unknown") << "nobody";
    }
    void anotherSessionIsAsAbsentAsAnUnknownOne()
    {
        QFETCH(QString, id);
        HeistRig rig;
        SocketClient socket(rig.port(), "/ws");
        socket.next();
        must(rig.send(StartSession{.agents = {"a", "b"}, .drill = true, .external = true, .requestedId = {"private"}}));
        must(rig.send(SteerAgent{{"private"}, "a", "A secret"}));
        rig.propose("bolts", 1);
        rig.addToken("vic", Role::Viewer);
        const Json before = encode(rig.get(GetSession{{"private"}}));

        // The server keeps this reply for the next who asks.
        QCOMPARE(rig.call("GET /api/heist/private/status").status, 200);

        const Json body = json(R"({"agent": "a", "command": "Go", "turn": 1})");
        for (const QString verb : {"pause", "resume", "command", "detect-mole", "evaluate-detection", "turn"})
            QCOMPARE(rig.ok("POST /api/heist/" + id + '/' + verb, body), refusal("Session not found"));
        QCOMPARE(rig.ok("GET /api/heist/" + id + "/mole-status"), refusal("Session not found"));
        for (const QString line : {"GET /api/heist/%1/status", "POST /api/heist/%1/reveal-mole"}) {
            QCOMPARE(rig.plain(line.arg(id)).status, 404);
            QCOMPARE(rig.plain(line.arg(id)).json(), json(R"({"detail": "Session not found"})"));
        }
        QCOMPARE(rig.ok("POST /api/heist/" + id + "/stop")["success"], Json(true));
        QCOMPARE(rig.ok("GET /api/heist/" + id + "/commands"),
                 Json({{"session_id", id}, {"agent", nullptr}, {"commands", Json::array()}, {"count", 0}}));
        QCOMPARE(rig.ok("GET /api/session/" + id), json(R"({"error": "Session not found"})"));
        QCOMPARE(rig.ok("GET /api/agent-activity/" + id),
                 Json({{"session_id", id}, {"activity", Json::array()}, {"interactions", Json::array()}}));
        QCOMPARE(rig.ok("GET /api/heist/active")["count"], Json(0));
        QCOMPARE(rig.ok("GET /health")["active_heists"], Json(0));
        QCOMPARE(encode(rig.get(GetSession{{"private"}})), before);
        QCOMPARE(rig.call("GET /api/heist/private/commands").json()["count"], Json(1));

        rig.startQuietDrill("own");
        SocketClient replay(rig.port(), "/ws?after=0");
        replay.next();
        for (SocketClient* listener : {&socket, &replay}) {
            QCOMPARE(listener->next()["session_id"], Json("own"));
            QCOMPARE(listener->next()["actor"], Json("loopback caller"));
        }
    }

    void theProgramTrustsLoopbackOnlyWhenTold()
    {
        const Rig rig;
        const QStringList serve{"serve", "-w", rig.folder(), "--port", "0"};
        for (const bool trusts : {false, true}) {
            Program program(trusts ? serve + QStringList{"--trust-loopback"} : serve);
            QVERIFY(program.waitFor("\n"));
            const QUrl link(program.output().trimmed());
            QCOMPARE(RawClient(link.port()).ask(httpRequest("GET /api/heist/active")).status, trusts ? 200 : 401);
            QCOMPARE(RawClient(link.port()).ask(httpRequest("GET " + link.path().toUtf8() + "api/heist/active")).status,
                     200);
        }
        const Exit exit = runBelay(serve + QStringList{"--trust-loopback", "--trust-proxy"});
        VERIFY_EXIT(exit, 2);
        VERIFY_CONTAINS(exit.err, "--trust-loopback cannot go with --trust-proxy");
    }
};

BELAY_TEST(LoopbackTest)
#include "loopback_test.moc"
