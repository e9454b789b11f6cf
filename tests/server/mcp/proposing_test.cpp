#include "tests/server/mcp/messages.h"

using namespace belay;
using namespace belay::test;

/// A client that is no agent of Belay's own, and a person who discusses its card over REST.
class McpProposingTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    std::unique_ptr<StdioPeer> peer;

    Json call(const char* tool, const Json& arguments)
    {
        return resultJson(peer->ask(rpc(1, "tools/call", toolCall(tool, arguments))));
    }

    /// Returns once the engine holds the call.
    void beginWaitingFor(const QString& id)
    {
        peer->send(rpc(2, "tools/call", toolCall("get_action", {{"id", id}, {"wait_seconds", 600}})));
        const SessionId session = rig->get(GetAction{{id}}).sessionId;
        const auto isHeld = [&] {
            const Message last = rig->transcript(session).back();
            return !last.toolCalls.empty() && last.toolCalls.front().name == "get_action";
        };
        if (!waitUntil(isHeld))
            abortTest("The call did not wait.");
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->serve();
        peer = std::make_unique<StdioPeer>(QStringList{"-w", rig->folder()});
        peer->ask(initializeAs("editor"));
    }

    void cleanup()
    {
        peer.reset();
        rig.reset();
    }

    void theDescriptionsAreThoseOfAClient()
    {
        std::map<QString, Json> tools;
        const Json listed = peer->ask(rpc(1, "tools/list"));
        for (const Json& tool : listed["result"]["tools"])
            tools[stringIn(tool["name"])] = tool;
        VERIFY_CONTAINS(stringIn(tools.at("propose_action")["description"]), "returns at once");
        QVERIFY(!tools.at("call_tower")["inputSchema"]["properties"].contains("to"));
        for (const char* name : {"propose_action", "get_action", "withdraw_action", "comment_action"}) {
            for (const Json& property : tools.at(name)["inputSchema"]["properties"])
                QVERIFY(property.contains("type"));
        }
    }

    void aWaitingClientHearsAQuestionAnswersItAndThenHearsTheOutcome()
    {
        const QString id = stringIn(call("propose_action", taking("bolts", 2))["id"]);
        QCOMPARE(call("get_action", {{"id", id}, {"wait_seconds", 1}})["status"], Json("proposed"));
        beginWaitingFor(id);
        const QString comments = "POST /actions/" + id + "/comments";
        QCOMPARE(rig->call(comments, {{"text", "They cost 770011."}}).status, 201);
        QCOMPARE(rig->call(comments, {{"text", "Why bolts?"}, {"ask", true}}).status, 201);
        const Json asked = resultJson(peer->next());
        QCOMPARE(asked["questions"][0]["text"], Json("Why bolts?"));
        QVERIFY(!toText(asked).contains("770011"));

        call("comment_action", {{"id", id}, {"text", "They are spare."}});
        QCOMPARE(rig->call("GET /actions/" + id).json()["comments"][2]["kind"], Json("answer"));
        beginWaitingFor(id);
        QCOMPARE(rig->call("POST /actions/" + id + "/approve", {{"note", "Fine."}}).status, 200);
        const Json outcome = resultJson(peer->next());
        QCOMPARE(outcome["status"], Json("executed"));
        QCOMPARE(outcome["approval_notes"][0]["text"], Json("Fine."));
        QCOMPARE(outcome["changes"][0]["after"], json(R"({"quantity": 8})"));

        const Json undo = call("propose_action", {{"action", "undo"}, {"params", {{"id", id}}}});
        QCOMPARE(undo["changes"][0]["after"], json(R"({"quantity": 10})"));
        QCOMPARE(rig->call("GET /search/actions?text=spare").json()["actions"][0]["id"], Json(id));
        QVERIFY(!rig->call("GET /actions/" + stringIn(undo["id"]) + "/trace").json()["reads"].empty());
    }

    void aClientTriesReplacesAndWithdraws()
    {
        Json proposal = taking("bolts", 2);
        proposal["dry_run"] = true;
        QCOMPARE(call("propose_action", proposal)["status"], Json("dry_run"));
        const Json first = call("propose_action", taking("bolts", 2))["id"];
        proposal = taking("nuts", 2);
        proposal["replaces"] = first;
        const Json second = call("propose_action", proposal)["id"];
        QCOMPARE(call("get_action", {{"id", first}, {"wait_seconds", 600}})["replaced_by"], second);
        QCOMPARE(call("withdraw_action", {{"id", second}})["status"], Json("withdrawn"));
        QCOMPARE(rig->get(ListActions{.statuses = {ActionStatus::Withdrawn}}).items.size(), 2U);
        QCOMPARE(rig->get(ListActions{}).items.size(), 2U);
    }

    void aClientWithoutASessionSeesQuestionsButNoRemarks()
    {
        const auto token = rig->addToken("bot", Role::Agent);
        const QString path = "/actions/" + stringIn(rig->call("POST /actions", taking("nuts", 1), token).json()["id"]);
        QCOMPARE(rig->call("POST " + path + "/comments", {{"text", "They cost 770022."}}).status, 201);
        QCOMPARE(rig->call("POST " + path + "/comments", {{"text", "Why?"}, {"ask", true}}).status, 201);
        const Json answered = rig->call("POST " + path + "/comments", {{"text", "Because."}}, token).json();
        QCOMPARE(answered["comments"].size(), 2U);
        QCOMPARE(answered["comments"][1]["kind"], Json("answer"));
        QVERIFY(!toText(rig->call("GET /actions", {}, token).json()).contains("770022"));
        QCOMPARE(rig->call("GET " + path + "/trace", {}, token).status, 403);
    }
};

BELAY_TEST(McpProposingTest)
#include "proposing_test.moc"
