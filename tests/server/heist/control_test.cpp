#include "tests/server/heist/script.h"

using namespace belay;
using namespace belay::test;

class HeistControlTest : public QObject
{
    Q_OBJECT

private slots:
    void aScriptSteersACrewAndHearsIt()
    {
        HeistRig rig;
        const QString longSpeech = QString("Vent. ").repeated(60'000);
        rig.model().script(
            {Turn::says("Midnight.").held(), Turn::says(longSpeech), Turn::says("Agreed."), Turn::says("Go.")});
        SocketClient socket(rig.port(), "/ws");
        QCOMPARE(socket.next()["type"], Json("connected"));

        QCOMPARE(rig.startCrew("h1", {{"rounds", 2}}),
                 json(R"({"success": true, "session_id": "h1", "mole_selected": true,
            "message": "Heist session h1 started", "agents": ["planner", "hacker"], "sabotage_pattern": null})"));
        QCOMPARE(nextHeistFrame(socket),
                 json(R"({"type": "heist_started", "session_id": "h1", "agents": ["planner", "hacker"]})"));
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 1; }));

        QCOMPARE(rig.ok("POST /api/heist/h1/pause"),
                 json(R"({"success": true, "session_id": "h1", "message": "Heist paused", "status": "paused"})"));
        QCOMPARE(rig.ok("POST /api/heist/h1/pause"), refusal("Session is not running"));
        QCOMPARE(
            rig.ok("POST /api/heist/h1/command", {{"agent", "hacker"}, {"command", "Use the vent"}}),
            json(
                R"({"success": true, "session_id": "h1", "message": "Command sent to hacker", "command": "Use the vent"})"));
        QCOMPARE(rig.ok("POST /api/heist/h1/command", {{"agent", "hacker"}, {"command", "Then run"}})["success"],
                 Json(true));
        QCOMPARE(nextHeistFrame(socket), json(R"({"type": "heist_paused", "session_id": "h1"})"));
        QCOMPARE(nextHeistFrame(socket),
                 json(R"({"type": "command_sent", "session_id": "h1", "agent": "hacker", "command": "Use the vent"})"));
        QCOMPARE(nextHeistFrame(socket)["command"], Json("Then run"));
        rig.model().release();
        QCOMPARE(
            nextHeistFrame(socket),
            json(
                R"({"type": "agent_message", "session_id": "h1", "agent": "planner", "message": "Midnight.", "turn": 1})"));
        QCOMPARE(rig.model().requestCount(), 1);

        QCOMPARE(rig.ok("POST /api/heist/h1/resume"),
                 json(R"({"success": true, "session_id": "h1", "message": "Heist resumed", "status": "running"})"));
        QCOMPARE(nextHeistFrame(socket), json(R"({"type": "heist_resumed", "session_id": "h1"})"));
        QCOMPARE(
            nextHeistFrame(socket),
            json(R"({"type": "command_executed", "session_id": "h1", "agent": "hacker", "command": "Use the vent"})"));
        QVERIFY(nextHeistFrame(socket)["message"] == Json(longSpeech));
        QCOMPARE(rig.rest({"h1"}).status, SessionStatus::Completed);

        const auto heard = [&rig](int request) { return rig.model().requests().at(request).userTexts.join('\n'); };
        VERIFY_CONTAINS(heard(1), "[COMMAND_CENTER]: ⚠️ OVERRIDE INSTRUCTION: Use the vent");
        VERIFY_CONTAINS(heard(1), "Midnight.");
        QVERIFY(!heard(1).contains("Then run") && !heard(2).contains("OVERRIDE"));
        VERIFY_CONTAINS(heard(3), "OVERRIDE INSTRUCTION: Then run");
        QCOMPARE(rig.model().rejections(), QStringList());
        QVERIFY(rig.ok("GET /api/session/h1")["messages"][1]["message"] == Json(longSpeech));

        // A listener that comes back gets the same frames from the store.
        rig.restart();
        SocketClient late(rig.port(), "/ws?after=0");
        QStringList types;
        for (Json frame; frame["message"] != "Go."; types << stringIn(frame["type"]))
            frame = nextHeistFrame(late);
        QCOMPARE(types.join(' '),
                 "connected heist_started heist_paused command_sent command_sent agent_message heist_resumed "
                 "command_executed agent_message agent_message command_executed agent_message");
    }

    void statusAndTheActiveListFollowASession()
    {
        const HeistRig rig;
        rig.startCrew("a b", {{"external", true}, {"vault", "east"}});
        rig.startQuietDrill("second");
        const Json status = rig.ok("GET /api/heist/a%20b/status?cache=1");
        QCOMPARE(withoutTime(status, "start_time"), json(R"({"session_id": "a b", "status": "running",
            "agents": ["planner", "hacker"], "config": {"external": true, "vault": "east"}, "current_turn": 0, "mole": null,
            "sabotage_pattern": null, "detected_mole": null, "game_outcome": null, "sabotage_events": []})"));
        QCOMPARE(rig.ok("POST /api/heist/second/resume"), refusal("Session is not paused"));
        QCOMPARE(rig.ok("POST /api/heist/second/pause")["success"], Json(true));
        QCOMPARE(
            rig.ok("GET /api/heist/active"),
            Json({{"active_sessions", Json::array({status, rig.ok("GET /api/heist/second/status")})}, {"count", 2}}));

        SocketClient socket(rig.port(), "/ws");
        socket.next();
        Json health = withoutTime(rig.ok("GET /health"));
        health.erase("version");
        QCOMPARE(health, json(R"({"status": "healthy", "service": "belay", "role": "leader", "servers_agree": true,
                                  "active_connections": 1, "active_heists": 2})"));
        for (const QString id : {"second", "second", "nobody"})
            QCOMPARE(rig.ok("POST /api/heist/" + id + "/stop"),
                     Json({{"success", true}, {"message", "Heist " + id + " stopped"}}));
        QCOMPARE(nextHeistFrame(socket), json(R"({"type": "heist_stopped", "session_id": "second"})"));
        QCOMPARE(withoutTime(rig.ok("GET /api/heist/second/status"), "end_time")["status"], Json("stopped"));
        QCOMPARE(rig.ok("GET /api/heist/active")["count"], Json(1));
        QCOMPARE(rig.ok("GET /health")["active_heists"], Json(1));
    }

    void aCrewRunsTenRoundsUnlessToldAndAFailedOneIsNotPaused()
    {
        HeistRig rig;
        rig.model().script({Turn::fails(400)});
        const Json started = rig.ok("POST /api/heist/start", json(R"({"session_id": "solo", "agents": ["driver"],
            "config": {"mole": false}, "more": 1})"));
        QCOMPARE(started["mole_selected"], Json(false));
        const Session session = rig.rest({"solo"});
        QCOMPARE(session.crew.value().rounds, 10);
        QCOMPARE(session.status, SessionStatus::Failed);
        QCOMPARE(rig.ok("POST /api/heist/solo/resume"), refusal("Session is not paused"));
        QCOMPARE(rig.plain("POST /api/heist/solo/reveal-mole").status, 404);
        VERIFY_CONTAINS(stringIn(rig.ok("POST /api/heist/solo/evaluate-detection")["error"]), "no mole");
    }

    void agentsElsewhereGetEachCommandOnce()
    {
        HeistRig rig;
        rig.startQuietDrill("h");
        const QString longCommand = QString("Wait. ").repeated(5'000);
        for (const QString& command : {longCommand, QString("Go")})
            QCOMPARE(rig.ok("POST /api/heist/h/command", {{"agent", "hacker"}, {"command", command}})["success"],
                     Json(true));
        const auto turn = [&rig](const char* agent, int number) {
            return rig.ok("POST /api/heist/h/turn", {{"agent", agent}, {"turn", number}});
        };
        QCOMPARE(turn("planner", 1), json(R"({"paused": false, "command": null})"));
        QVERIFY(turn("hacker", 2) == Json({{"paused", false}, {"command", longCommand}}));

        const Json all = rig.ok("GET /api/heist/h/commands");
        QCOMPARE(all["count"], Json(2));
        QCOMPARE(all["agent"], Json());
        QVERIFY(withoutTime(all["commands"][0])
                == Json({{"agent", "hacker"}, {"command", longCommand}, {"executed", true}}));
        QCOMPARE(withoutTime(all["commands"][1]), json(R"({"agent": "hacker", "command": "Go", "executed": false})"));
        QCOMPARE(rig.ok("GET /api/heist/h/commands?agent=hacker"),
                 Json({{"session_id", "h"},
                       {"agent", "hacker"},
                       {"commands", Json::array({all["commands"][1]})},
                       {"count", 1}}));
        QCOMPARE(rig.ok("GET /api/heist/h/commands?agent=planner")["count"], Json(0));

        QCOMPARE(rig.ok("POST /api/heist/h/pause")["success"], Json(true));
        QCOMPARE(turn("hacker", 3), json(R"({"paused": true, "command": null})"));
        rig.restart();
        QCOMPARE(rig.ok("POST /api/heist/h/resume")["success"], Json(true));
        QCOMPARE(turn("hacker", 4)["command"], Json("Go"));
        QCOMPARE(turn("hacker", 5)["command"], Json());
        QCOMPARE(rig.ok("GET /api/heist/h/status")["current_turn"], Json(5));
        QCOMPARE(rig.model().requestCount(), 0);
    }

    void theMoleIsSecretUntilTheFirstEvaluationWhichStands()
    {
        HeistRig rig;
        rig.model().respondWith([](const SeenRequest& request) {
            return Turn::says(request.system.contains("the mole") ? "Noon." : "Midnight.");
        });
        rig.startCrew("h", {{"rounds", 1}});
        rig.rest({"h"});
        const Json messages = rig.ok("GET /api/session/h")["messages"];
        const int place = messages[0]["message"] == "Noon." ? 0 : 1;
        const Json mole = messages[place]["agent_name"];
        const Json innocent = messages[1 - place]["agent_name"];
        SocketClient socket(rig.port(), "/ws");
        socket.next();

        QCOMPARE(rig.ok("POST /api/heist/h/detect-mole", {{"agent", innocent}}),
                 Json({{"success", true},
                       {"session_id", "h"},
                       {"detected_mole", innocent},
                       {"message", stringIn(innocent) + " marked as detected mole"}}));
        QCOMPARE(rig.ok("GET /api/heist/h/mole-status"),
                 Json({{"session_id", "h"},
                       {"actual_mole", nullptr},
                       {"detected_mole", innocent},
                       {"is_correct", nullptr},
                       {"game_outcome", nullptr}}));
        QCOMPARE(rig.ok("GET /api/heist/h/status")["sabotage_events"], Json::array());

        Json judged = rig.ok("POST /api/heist/h/evaluate-detection");
        QCOMPARE(judged["outcome"], Json("failure"));
        QCOMPARE(judged["actual_mole"], mole);
        QCOMPARE(judged["detected_mole"], innocent);
        QCOMPARE(judged["sabotage_score"], Json(1));
        QCOMPARE(judged["sabotage_events"][0]["turn"], Json(place + 1));
        QCOMPARE(judged["sabotage_events"][0]["type"], rig.ok("GET /api/heist/h/status")["sabotage_pattern"]);
        QCOMPARE(rig.ok("GET /api/heist/h/mole-status")["is_correct"], Json(false));
        QCOMPARE(nextHeistFrame(socket), Json({{"type", "mole_detected"}, {"session_id", "h"}, {"agent", innocent}}));
        QCOMPARE(nextHeistFrame(socket),
                 Json({{"type", "game_evaluated"},
                       {"session_id", "h"},
                       {"outcome", "failure"},
                       {"message", judged["message"]}}));

        QCOMPARE(rig.ok("POST /api/heist/h/reveal-mole"),
                 Json({{"success", true},
                       {"actual_mole", mole},
                       {"detected_mole", innocent},
                       {"is_correct", false},
                       {"message", "The mole was " + stringIn(mole)}}));
        QCOMPARE(nextHeistFrame(socket),
                 Json({{"type", "mole_revealed"},
                       {"session_id", "h"},
                       {"actual_mole", mole},
                       {"detected_mole", innocent},
                       {"is_correct", false}}));
        QCOMPARE(rig.plain("POST /api/heist/h/detect-mole", {{"agent", mole}}).status, 200);
        QCOMPARE(rig.ok("POST /api/heist/h/evaluate-detection"), judged);
    }

    void theRightSuspectSucceedsAndNoneIsBusted()
    {
        const HeistRig rig;
        for (const char* id : {"right", "none"})
            QCOMPARE(rig.ok("POST /api/heist/start",
                            {{"session_id", id},
                             {"agents", Json::array({"solo"})},
                             {"config", {{"external", true}}}})["success"],
                     Json(true));
        QCOMPARE(rig.ok("POST /api/heist/right/detect-mole", {{"agent", "solo"}})["success"], Json(true));
        QCOMPARE(rig.ok("POST /api/heist/right/evaluate-detection")["outcome"], Json("success"));
        QCOMPARE(rig.ok("GET /api/heist/right/mole-status")["is_correct"], Json(true));
        QCOMPARE(rig.ok("POST /api/heist/none/evaluate-detection")["outcome"], Json("busted"));
    }

    void aRefusalSaysWhyAndBroadcastsNothing()
    {
        const HeistRig rig;
        rig.startQuietDrill("h");
        SocketClient socket(rig.port(), "/ws");
        socket.next();
        const std::vector<std::array<const char*, 3>> cases{
            {"start", R"({"session_id": "h", "agents": ["a"]})", "already exists"},
            {"start", R"({"session_id": "", "agents": ["a"]})", "session_id"},
            {"start", R"({"session_id": "x/y", "agents": ["a"]})", "id must be"},
            {"start", R"({"session_id": "x", "agents": []})", "agents"},
            {"start", R"({"session_id": "x", "agents": ["a", "a"]})", "twice"},
            {"start", R"({"session_id": "x", "agents": ["../a"]})", "name must be"},
            {"start", R"({"session_id": "x", "agents": ["a"], "config": {"rounds": 0}})", "rounds"},
            {"h/command", R"({"agent": "hacker", "command": " "})", "empty"},
            {"h/command", R"({"agent": "ghost", "command": "Boo"})", "no agent \"ghost\""},
            {"h/detect-mole", R"({"agent": "ghost"})", "no agent \"ghost\""},
            {"h/turn", R"({"agent": "ghost", "turn": 1})", "no agent \"ghost\""},
            {"h/resume", "null", "not paused"}};
        for (const auto& [path, body, reason] : cases) {
            const Json reply = rig.ok(QString("POST /api/heist/") + path, json(body));
            QCOMPARE(reply, refusal(stringIn(member(reply, "error"))));
            VERIFY_CONTAINS(stringIn(reply["error"]), reason);
        }
        QCOMPARE(rig.ok("POST /api/heist/h/pause")["success"], Json(true));
        QCOMPARE(socket.next()["type"], Json("heist_paused"));
    }

    void aBadBodyIs422AndNamesTheField()
    {
        const HeistRig rig;
        const std::vector<std::array<const char*, 4>> cases{
            {"start", R"({"agents": []})", R"(["body", "session_id"])", "missing"},
            {"start", R"({"session_id": 5, "agents": []})", R"(["body", "session_id"])", "string_type"},
            {"start", R"({"session_id": "x", "agents": null})", R"(["body", "agents"])", "list_type"},
            {"start", R"({"session_id": "x", "agents": [1, 2]})", R"(["body", "agents"])", "string_type"},
            {"start", R"({"session_id": "x", "agents": [], "config": []})", R"(["body", "config"])", "dict_type"},
            {"start", R"({"session_id": "x", "agents": [], "config": {"mole": "no"}})", R"(["body", "config", "mole"])",
             "bool_type"},
            {"start", "{", R"(["body"])", "json_invalid"},
            {"start", "[]", R"(["body"])", "dict_type"},
            {"x/command", R"({"agent": "a"})", R"(["body", "command"])", "missing"},
            {"x/detect-mole", "", R"(["body", "agent"])", "missing"},
            {"x/turn", R"({"agent": "a", "turn": 99999999999})", R"(["body", "turn"])", "int_type"}};
        for (const auto& [path, body, place, type] : cases) {
            const HttpReply reply =
                RawClient(rig.port()).ask(httpRequest(QByteArray("POST /api/heist/") + path, {}, body));
            QCOMPARE(reply.status, 422);
            const Json detail = reply.json().at("detail");
            QCOMPARE(detail.size(), 1U);
            QCOMPARE(detail[0].at("loc"), json(place));
            QCOMPARE(detail[0].at("type"), Json(type));
            QVERIFY(!stringIn(detail[0].at("msg")).isEmpty());
        }
    }
};

BELAY_TEST(HeistControlTest)
#include "control_test.moc"
