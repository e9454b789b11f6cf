#include "tests/server/mcp/messages.h"

using namespace belay;
using namespace belay::test;

class McpStdioTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> rig;
    const Json gated = toolCall("run_sql", {{"sql", "SELECT 6 * 7"}});

    std::unique_ptr<StdioPeer> connected(const QStringList& options = {})
    {
        auto peer = std::make_unique<StdioPeer>(QStringList{"-w", rig->folder()} + options);
        peer->ask(initializeAs("editor"));
        return peer;
    }

    static QStringList namesIn(const Json& response)
    {
        QStringList names;
        for (const Json& tool : response.at("result").at("tools"))
            names << stringIn(tool.at("name"));
        return names;
    }

private slots:
    void init()
    {
        rig = std::make_unique<ServedRig>();
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "decision": "ask"}]})"));
        rig->serve();
    }

    void cleanup() { rig.reset(); }

    void itRunsAnEngineOfItsOwnAndAnswersWhatWasPipedIn()
    {
        rig->stopServing();
        rig->stop();
        StdioPeer peer({"-w", rig->folder()});
        peer.send(initializeAs("script", "2025-03-26"));
        peer.process().write(toBytes(rpc("q", "tools/call", toolCall("query_objects", {{"type", "stock"}}))));
        QCOMPARE(peer.leave(), 0);
        QCOMPARE(peer.next()["result"]["protocolVersion"], "2025-03-26");
        const QString rows = resultText(peer.next());
        VERIFY_CONTAINS(rows, "bolts");
        QVERIFY(!rows.contains("7700"));
    }

    void badInputGetsAnErrorAndTheNextRequestAnAnswer()
    {
        const auto peer = connected();
        const auto codeFor = [&peer](const QByteArray& line) {
            peer->process().write(line + "\r\n");
            return peer->next()["error"]["code"];
        };
        QCOMPARE(codeFor("not json"), -32700);
        QCOMPARE(codeFor(QByteArray(5 * mebibyte, ' ') + "1"), -32700);
        QCOMPARE(codeFor(QByteArray(100, '[') + QByteArray(100, ']')), -32700);
        QCOMPARE(codeFor("[]"), -32600);
        QCOMPARE(codeFor(toBytes(rpc(1, "resources/list"))), -32601);
        QCOMPARE(codeFor(toBytes(modernRpc(1, "ping"))), -32601);
        QCOMPARE(codeFor(toBytes(rpc(1, "server/discover"))), -32602);
        QCOMPARE(codeFor(toBytes(rpc(1, "tools/list", {{"cursor", "x"}}))), -32602);
        QCOMPARE(codeFor(toBytes(rpc(1, "tools/call", toolCall("approve_action", {})))), -32602);
        QCOMPARE(peer->ask(Json::array({rpc(1, "ping"), cancellationOf(9), rpc(2, "ping")})).size(), 2U);
    }

    void aHeldCallSaysPendingAndARetryGetsTheOneResult()
    {
        auto peer = connected({"--hold", "4"});
        const Json pending = resultJson(peer->ask(rpc(1, "tools/call", gated)));
        const Action card = awaitCard(*rig);
        QCOMPARE(pending["status"], "pending");
        QCOMPARE(pending["id"], card.id.text);
        // Some clients cancel each request once it is answered.
        peer->send(cancellationOf(1));
        QCOMPARE(resultJson(peer->ask(rpc(2, "tools/call", gated)))["id"], card.id.text);
        QCOMPARE(peer->leave(), 0);

        QCOMPARE(rig->approve(card.id).status, ActionStatus::Executed);
        peer = connected({"--hold", "4"});
        const Json report = resultJson(peer->ask(rpc(3, "tools/call", toolCall("get_action", {{"id", card.id.text}}))));
        VERIFY_CONTAINS(stringIn(report["result"]), "42");
        QCOMPARE(resultText(peer->ask(rpc(4, "tools/call", gated))), stringIn(report["result"]));
        QCOMPARE(rig->get(ListActions{}).items.size(), 1U);
        QVERIFY(resultJson(peer->ask(rpc(5, "tools/call", gated)))["id"] != card.id.text);
    }

    void noToolOfBelaysOwnPassesForDestructive()
    {
        const Json tools = connected()->ask(rpc(1, "tools/list"))["result"]["tools"];
        QVERIFY(!tools.empty());
        for (const Json& tool : tools) {
            const Json& hints = tool.at("annotations");
            QVERIFY(member(hints, "readOnlyHint") == true || member(hints, "destructiveHint") == false);
            QCOMPARE(hints.at("openWorldHint"), false);
        }
    }

    void aWaitingClientHearsWhyAndShowsInTheTower()
    {
        const auto peer = connected();
        Json call = gated;
        call["_meta"] = {{"progressToken", "p"}};
        const Json progress = peer->ask(rpc(1, "tools/call", call));
        const Action card = awaitCard(*rig);
        VERIFY_CONTAINS(stringIn(progress["params"]["message"]), card.id.text);
        const TowerRow row = rig->get(GetTower{.local = true}).work.at(0);
        QCOMPARE(row.name, "editor (MCP)");
        QCOMPARE(row.state, WorkState::Waiting);

        must(rig->send(RejectAction{card.id, "Not today."}));
        Json answer = peer->next();
        while (!answer.contains("id"))
            answer = peer->next();
        QCOMPARE(answer["result"]["isError"], true);
        VERIFY_CONTAINS(resultText(answer), "Not today.");
        QCOMPARE(peer->leave(), 0);
        QCOMPARE(rig->get(GetSession{card.sessionId}).status, SessionStatus::Completed);
    }

    void aCallThatItsClientGivesUpNeverRuns_data()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"cancels", "ends its input", "terminates it"})
            QTest::newRow(way) << way;
    }

    void aCallThatItsClientGivesUpNeverRuns()
    {
        QFETCH(QString, way);
        const auto peer = connected();
        peer->send(rpc("held", "tools/call", gated));
        const Action card = awaitCard(*rig);
        if (way == "cancels")
            peer->send(cancellationOf("held"));
        else if (way == "terminates it")
            peer->process().terminate();
        else
            peer->process().closeWriteChannel();
        QVERIFY(becomes(*rig, card.id, ActionStatus::Withdrawn));
        QCOMPARE(peer->leave(), 0);
        QCOMPARE(peer->next(), Json());
    }

    void anOrchestratorApprovesWithAKeyAndExecutesWithTheToken()
    {
        QVERIFY(!namesIn(connected()->ask(rpc(1, "tools/list"))).contains("approve_action"));
        const QString agentKey = rig->addToken("bot", Role::Agent);
        const QString key = rig->addToken("olga", Role::Operator);
        StdioPeer peer({"--attach", rig->link(agentKey), "--operator-tools"});
        const auto call = [&peer](const char* tool, const Json& arguments) {
            return peer.ask(modernRpc(1, "tools/call", toolCall(tool, arguments)));
        };
        QVERIFY(namesIn(peer.ask(modernRpc(1, "tools/list"))).contains("approve_action"));

        const Json proposed = resultJson(call("propose_action", taking("nuts", 5)));
        QCOMPARE(proposed["status"], "proposed");
        const Json& id = proposed["id"];
        for (const QString& wrong : {agentKey, QString("guess"), QString("a\r\nb"), QString()})
            QCOMPARE(call("approve_action", {{"id", id}, {"operator_key", wrong}})["result"]["isError"], true);
        const Json token = resultJson(call("approve_action", {{"id", id}, {"operator_key", key}}))["token"];
        QCOMPARE(rig->quantityOf("nuts"), 100);
        QCOMPARE(resultJson(call("execute_action", {{"id", id}, {"token", token}}))["status"], "executed");
        VERIFY_CONTAINS(resultText(call("execute_action", {{"id", id}, {"token", token}})), "has been used");
        QCOMPARE(rig->quantityOf("nuts"), 95);
        QCOMPARE(rig->get(GetAction{{stringIn(id)}}).decidedBy(), "olga");

        const Json other = resultJson(call("propose_action", taking("nuts", 6)))["id"];
        QCOMPARE(resultJson(call("reject_action", {{"id", other}, {"operator_key", key}}))["status"], "rejected");
        const QByteArray stored = readFile(rig->storePath()) + readFile(rig->storePath() + "-wal");
        QVERIFY(stored.contains("olga") && !stored.contains(key.toUtf8())
                && !stored.contains(stringIn(token).toUtf8()));
    }

    void theOperatorToolsCountPeopleLikeAnyOtherRoad()
    {
        const QString own = rig->addToken("olga", Role::Operator);
        const QString member = rig->addToken("mel", Role::Member);
        const QString first = rig->addToken("lee", Role::Operator);
        const QString second = rig->addToken("kim", Role::Operator);
        must(rig->send(AddRule{{.tool = "take", .approvals = 2}}));
        StdioPeer peer({"--attach", rig->link(own), "--operator-tools"});
        const auto call = [&peer](const char* tool, const Json& arguments) {
            return peer.ask(modernRpc(1, "tools/call", toolCall(tool, arguments)));
        };
        const Json id = resultJson(call("propose_action", taking("nuts", 5)))["id"];
        const auto approve = [&](const QString& key) {
            return call("approve_action", {{"id", id}, {"operator_key", key}});
        };
        VERIFY_CONTAINS(resultText(approve(own)), "did not ask for it");
        VERIFY_CONTAINS(resultText(approve(member)), "has the role member");
        const Json half = resultJson(approve(first));
        QVERIFY(half["status"] == "proposed" && !half.contains("token"));
        const Json token = resultJson(approve(second))["token"];
        QCOMPARE(resultJson(call("execute_action", {{"id", id}, {"token", token}}))["status"], "executed");
    }
};

BELAY_TEST(McpStdioTest)
#include "stdio_test.moc"
