#include "tests/server/heist/script.h"

using namespace belay;
using namespace belay::test;

class HeistAnalyticsTest : public QObject
{
    Q_OBJECT

private slots:
    void anEmptyWorkspaceHasZeros()
    {
        const HeistRig rig;
        QCOMPARE(rig.ok("GET /api/sessions"), json(R"({"sessions": [], "total_sessions": 0})"));
        QCOMPARE(rig.ok("GET /api/tool-stats"), json(R"({"tools": [], "total_tools": 0})"));
        QCOMPARE(rig.ok("GET /api/stats/summary"), json(R"({"total_sessions": 0, "completed_sessions": 0,
            "completion_rate": 0, "avg_turns_per_session": 0, "tool_success_rates": []})"));
    }

    void speechesAndToolCallsAreCounted()
    {
        HeistRig rig;
        rig.model().script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}).andCalls("describe_ontology"),
                            Turn::says("One."), Turn::calls("run_sql", {{"sql", "SELECT nonsense"}}),
                            Turn::says("Two."), Turn::says("Three."), Turn::says("Four."),
                            Turn::calls("describe_ontology"), Turn::says("Private.")});
        rig.startCrew("done", {{"rounds", 2}});
        rig.rest({"done"});
        rig.startQuietDrill("open");
        rig.ask();

        const Json listed = rig.ok("GET /api/sessions");
        QCOMPARE(listed["total_sessions"], Json(2));
        QCOMPARE(
            withoutTime(listed["sessions"][0], "start_time"),
            json(
                R"({"session_id": "open", "end_time": null, "total_turns": 0, "status": "running", "message_count": 0})"));
        QCOMPARE(withoutTime(withoutTime(listed["sessions"][1], "start_time"), "end_time"),
                 json(R"({"session_id": "done", "total_turns": 6, "status": "completed", "message_count": 4})"));

        Json details = rig.ok("GET /api/session/done");
        QCOMPARE(details["messages"].size(), 4U);
        QCOMPARE(withoutTime(details["messages"][1]),
                 json(R"({"turn_id": 4, "agent_name": "hacker", "agent_role": "member", "message": "Two."})"));
        QCOMPARE(details["tool_usage"].size(), 3U);
        QCOMPARE(details["tool_usage"][2], json(R"({"agent": "hacker", "tool_name": "run_sql", "success": false})"));
        details.erase("messages");
        details.erase("tool_usage");
        QCOMPARE(details, listed["sessions"][1]);

        QCOMPARE(rig.ok("GET /api/agent-activity/done"), json(R"({"session_id": "done",
            "activity": [{"agent_name": "hacker", "message_count": 2}, {"agent_name": "planner", "message_count": 2}],
            "interactions": [{"from_agent": "planner", "to_agent": "hacker", "count": 2},
                             {"from_agent": "hacker", "to_agent": "planner", "count": 1}]})"));
        QCOMPARE(rig.ok("GET /api/tool-stats"), json(R"({"total_tools": 2, "tools": [
            {"tool_name": "run_sql", "total_calls": 2, "successful_calls": 1, "success_rate": 0.5},
            {"tool_name": "describe_ontology", "total_calls": 1, "successful_calls": 1, "success_rate": 1}]})"));
        QCOMPARE(rig.ok("GET /api/stats/summary"), json(R"({"total_sessions": 2, "completed_sessions": 1,
            "completion_rate": 0.5, "avg_turns_per_session": 3, "tool_success_rates": [
            {"tool_name": "run_sql", "success_rate": 0.5, "total_uses": 2},
            {"tool_name": "describe_ontology", "success_rate": 1, "total_uses": 1}]})"));

        // A token also sees the session that was started another way.
        QCOMPARE(rig.call("GET /api/sessions").json()["sessions"][0]["message_count"], Json(1));
        QCOMPARE(rig.call("GET /api/stats/summary").json()["total_sessions"], Json(3));
        QCOMPARE(rig.call("GET /api/tool-stats").json()["tools"][0]["successful_calls"], Json(2));
    }

    void pastOnePageTheNewestAndAllThatAreActiveAreListed()
    {
        HeistRig rig;
        for (int number = 0; number <= maxPageSize; ++number) {
            const StartSession start{
                .agents = {"a"}, .external = true, .requestedId = {QString::number(number)}, .channel = "heist"};
            rig.connection().send(start, &rig.connection(), [](const Result<Session>& session) { must(session); });
        }
        rig.get(GetWorkspace{});
        const Json listed = rig.ok("GET /api/sessions");
        QCOMPARE(listed["total_sessions"], Json(maxPageSize + 1));
        QCOMPARE(std::ssize(listed["sessions"]), maxPageSize);
        QCOMPARE(listed["sessions"].back()["session_id"], Json("1"));
        QCOMPARE(rig.ok("GET /api/heist/active")["active_sessions"].back()["session_id"], Json("1000"));
    }
};

BELAY_TEST(HeistAnalyticsTest)
#include "analytics_test.moc"
