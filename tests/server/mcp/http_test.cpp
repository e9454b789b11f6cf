#include "tests/server/mcp/messages.h"

using namespace belay;
using namespace belay::test;

class McpHttpTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    QString token;
    const Json gated = toolCall("run_sql", {{"sql", "SELECT 6 * 7"}});

    static QByteArrayList modernHeaders(const QByteArray& method, const QByteArray& name = {})
    {
        return {"MCP-Protocol-Version: 2026-07-28", "Mcp-Method: " + method, "Mcp-Name: " + name};
    }

    HttpReply post(const Json& body, const QByteArrayList& headers = {})
    {
        return rig->call("POST /mcp", body, token, headers);
    }

    QByteArray newSession() { return "Mcp-Session-Id: " + post(initializeAs("editor")).headers["mcp-session-id"]; }

    std::unique_ptr<RawClient> open(const QByteArray& line, const Json& body, QByteArrayList headers)
    {
        auto client = std::make_unique<RawClient>(rig->port());
        headers << "Authorization: Bearer " + token.toUtf8() << "Accept: application/json, text/event-stream";
        client->send(httpRequest(line, headers, body.is_null() ? QByteArray() : toBytes(body)));
        return client;
    }

    static bool receives(RawClient& client, const char* text)
    {
        return waitUntil([&] { return client.socket().peek(mebibyte).contains(text); });
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "decision": "ask"}]})"));
        rig->serve();
        token = rig->addToken("adam", Role::Admin);
    }

    void cleanup() { rig.reset(); }

    void evenAnAdminsTokenOnlyProposes()
    {
        const Json proposed = resultJson(post(modernRpc(1, "tools/call", toolCall("propose_action", taking("nuts", 5))),
                                              modernHeaders("tools/call", "propose_action"))
                                             .json());
        QCOMPARE(proposed["changes"].at(0)["after"]["quantity"], 95);
        QVERIFY(!toText(proposed).contains("7700"));
        QCOMPARE(awaitCard(*rig).proposedBy, "mcp:adam");
        const Json approval = toolCall("approve_action", {{"id", proposed["id"]}, {"operator_key", token}});
        QCOMPARE(post(rpc(2, "tools/call", approval)).json()["error"]["code"], -32602);
    }

    void aTokenGetsItsOpenCardAgainInAnyWordsOrSession()
    {
        const auto propose = [this](const char* reason, const QByteArray& session) {
            Json arguments = taking("nuts", 5);
            arguments["reason"] = reason;
            return resultJson(post(rpc(1, "tools/call", toolCall("propose_action", arguments)), {session}).json());
        };
        const QByteArray first = newSession();
        const Json card = propose("Needed.", first);
        for (const QByteArray& session : {first, newSession()}) {
            const Json again = propose("Still needed.", session);
            QCOMPARE(again["id"], card["id"]);
            QCOMPARE(again["status"], "proposed");
        }
        QCOMPARE(rig->get(ListActions{}).items.size(), 1U);
    }

    void aClientPublishesADashboard()
    {
        const Json spec =
            json(R"({"title": "Stock", "widgets": [{"type": "table", "title": "All", "query": {"type": "stock"}}]})");
        const Json response = post(rpc(1, "tools/call", toolCall("publish_dashboard", {{"spec", spec}}))).json();
        QVERIFY2(response["result"]["isError"] == false, qPrintable(resultText(response)));
        QCOMPARE(rig->get(ListDashboards{}).items.size(), 1U);
    }

    void headersMustAgreeWithTheBody()
    {
        const auto refusal = [this](const Json& body, const QByteArrayList& headers) {
            const HttpReply reply = post(body, headers);
            return QString("%1 %2").arg(reply.status).arg(toText(reply.json()["error"]["code"]));
        };
        const Json call = modernRpc(1, "tools/call", gated);
        QCOMPARE(refusal(call, {}), "400 -32020");
        QCOMPARE(refusal(call, modernHeaders("tools/call", "list_actions")), "400 -32020");
        QCOMPARE(refusal(rpc(1, "tools/list"), modernHeaders("tools/list")), "400 -32602");
        QCOMPARE(refusal(rpc(1, "tools/list"), {"MCP-Protocol-Version: 1999-01-01"}), "400 -32022");
        QCOMPARE(refusal(modernRpc(1, "prompts/list"), modernHeaders("prompts/list")), "404 -32601");
        QCOMPARE(refusal(rpc(1, "ping"), {"Mcp-Session-Id: other"}), "404 -32600");
        QCOMPARE(post(rpc(1, "ping"), {"Origin: http://example.test"}).status, 403);
        QVERIFY(rig->get(ListActions{}).items.empty());
    }

    void hangingUpCancelsInTheModernRevision()
    {
        auto client = open("POST /mcp", modernRpc(1, "tools/call", gated), modernHeaders("tools/call", "run_sql"));
        const Action card = awaitCard(*rig);
        QVERIFY(receives(*client, "text/event-stream"));
        client.reset();
        QVERIFY(becomes(*rig, card.id, ActionStatus::Withdrawn));
    }

    void inASessionOnlyANotificationCancelsAndARestartLosesNothing()
    {
        const QByteArray session = newSession();
        auto client = open("POST /mcp", rpc(7, "tools/call", gated), {session});
        const Action first = awaitCard(*rig);
        QCOMPARE(post(cancellationOf(7), {newSession()}).status, 202);
        QCOMPARE(rig->get(GetAction{first.id}).status, ActionStatus::Proposed);
        client.reset();
        QCOMPARE(post(cancellationOf(7), {session}).status, 202);
        QVERIFY(becomes(*rig, first.id, ActionStatus::Withdrawn));

        client = open("POST /mcp", rpc(8, "tools/call", gated), {session});
        const Action second = awaitCard(*rig);
        rig->serve();
        QCOMPARE(rig->approve(second.id).status, ActionStatus::Executed);
        VERIFY_CONTAINS(resultText(post(rpc(9, "tools/call", gated), {session}).json()), "42");
        QCOMPARE(rig->call("DELETE /mcp", {}, token, {session}).status, 200);
        QCOMPARE(post(rpc(1, "ping"), {session}).status, 404);
    }

    void withoutASessionNobodyCancelsByAnId()
    {
        const auto modern =
            open("POST /mcp", modernRpc(7, "tools/call", gated), modernHeaders("tools/call", "run_sql"));
        const auto older = open("POST /mcp", rpc(7, "tools/call", gated), {});
        const ListActions waiting{.statuses = {ActionStatus::Proposed}};
        QVERIFY(waitUntil([&] { return rig->get(waiting).items.size() == 2; }));
        QCOMPARE(post(cancellationOf(7)).status, 202);
        for (const Action& card : rig->get(waiting).items)
            must(rig->send(ApproveAction{card.id}));
        QVERIFY(receives(*modern, "[[42]]") && receives(*older, "[[42]]"));
    }

    void revokingTheTokenEndsItsStreamsAndCalls()
    {
        const QByteArray session = newSession();
        const auto listening = open("GET /mcp", {}, {session});
        const auto calling = open("POST /mcp", rpc(1, "tools/call", gated), {session});
        const Action card = awaitCard(*rig);
        QVERIFY(receives(*listening, "text/event-stream"));
        must(rig->send(RevokeToken{"adam"}));
        QVERIFY(receives(*listening, "\r\n0\r\n\r\n"));
        QVERIFY(becomes(*rig, card.id, ActionStatus::Withdrawn));
    }

    void aServerThatShutsDownSaysPending()
    {
        const auto client = open("POST /mcp", rpc(1, "tools/call", gated), {newSession()});
        const Action card = awaitCard(*rig);
        rig->server().shutDown();
        QVERIFY(receives(*client, "pending"));
        QCOMPARE(rig->get(GetAction{card.id}).status, ActionStatus::Proposed);
    }
};

BELAY_TEST(McpHttpTest)
#include "http_test.moc"
