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
