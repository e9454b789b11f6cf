#include "tests/programs/cli/project.h"
#include "tests/support/mcp/tool_servers.h"

#include <csignal>

using namespace belay;
using namespace belay::test;

class ToolServerCommandsTest : public QObject
{
    Q_OBJECT

private slots:
    void checkListsToolsAndExplainsFailures()
    {
        const Project project = Project::withDemoData();
        const FakeToolServer local({"--stubborn"});
        const FakeToolServer remote({"--http", "--modern"});
        project.configure({{"mcpServers", {{"local", local.entry()}, {"remote", remote.entry()}}}});
        const Exit well = project.run({"check"});
        VERIFY_EXIT(well, 0);
        VERIFY_CONTAINS(well.out, "tool server local: MCP 2025-11-25, 12 tools: echo, write");
        VERIFY_CONTAINS(well.out, "tool server remote: MCP 2026-07-28, 12 tools");
        QVERIFY(waitUntil([&] { return local.processCount() == 0; }));

        const Json broken = {{"command", "sh"},
                             {"args", Json::array({"-c", "echo Bad key $KEY >&2; exit 1"})},
                             {"env", {{"KEY", "hunter2"}}}};
        project.configure({{"mcpServers", {{"local", broken}}}});
        const Exit unwell = project.run({"check"});
        VERIFY_EXIT(unwell, 1);
        VERIFY_CONTAINS(unwell.out,
                        "✗ tool server local\n    The server exited with status 1.\n    Bad key [hidden]\n");
    }

    void checkSendsAModelTheRealTools()
    {
        const Project project = Project::withDemoData();
        const Json odd = {{"name", "odd"}, {"inputSchema", {{"anyOf", Json::array({Json::object()})}}}};
        const FakeToolServer local({"--tool", toText(odd)});
        FakeModelServer model(ModelApi::OpenAiChat);
        model.script({Turn::says("OK"), Turn::fails(400, "auto tool choice requires --enable-auto-tool-choice")});
        project.useModel(model);
        const Json provider = {{"headers", {{"X-Team", "ops"}}}, {"reasoning_effort", "low"}};
        project.configure({{"mcpServers", {{"local", local.entry()}}}, {"providers", {{"fake", provider}}}});
        const Exit repaired = project.run({"check"});
        VERIFY_EXIT(repaired, 0);
        VERIFY_CONTAINS(repaired.out.simplified(), "repairs them: local__odd");
        const SeenRequest request = model.lastRequest();
        QVERIFY(request.tools.contains("run_sql") && request.tools.contains("propose_transfer_supply"));
        QVERIFY(request.headers.at("x-team") == "ops" && request.body.at("reasoning_effort") == "low");
        QVERIFY(waitUntil([&] { return local.processCount() == 0; }));

        const Exit refused = project.run({"check"});
        VERIFY_EXIT(refused, 1);
        VERIFY_CONTAINS(refused.out, "--enable-auto-tool-choice");
    }

    void checkComparesRulesWithWhatAServerOffers()
    {
        const Project project = Project::withDemoData();
        const FakeToolServer local({"--stubborn"});
        project.configure({{"mcpServers", {{"local", local.entry()}}}});
        project.configure(json(R"({"rules": [{"tool": "local__write", "decision": "deny"}]})"));
        VERIFY_EXIT(project.run({"check"}), 0);
        project.configure(json(R"({"rules": [{"tool": "local__wirte", "decision": "deny"}]})"));
        const Exit exit = project.run({"check"});
        VERIFY_EXIT(exit, 2);
        VERIFY_CONTAINS(exit.out, R"(Did you mean "local__write")");
    }

    void aKilledBelayLeavesNoServer()
    {
        const Project project = Project::withDemoData();
        const FakeToolServer server({"--stubborn", "--mute"});
        project.configure({{"mcpServers", {{"slow", server.entry()}}}});
        Program check({"check"}, project.options());
        QVERIFY(server.waitFor("server/discover"));
        QCOMPARE(server.processCount(), 1);
        check.sendSignal(SIGKILL);
        QVERIFY(waitUntil([&] { return server.processCount() == 0; }));
    }
};

BELAY_TEST(ToolServerCommandsTest)
#include "tool_servers_test.moc"
