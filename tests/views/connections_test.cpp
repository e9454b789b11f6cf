#include "tests/support/mcp/tool_servers.h"
#include "tests/support/serving/served_rig.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

class ConnectionsTest : public QObject
{
    Q_OBJECT

    static Json brokenServer()
    {
        return {{"command", "sh"},
                {"args", Json::array({"-c", "echo \"<b>Bad</b> key $KEY\" >&2; exit 1"})},
                {"env", {{"KEY", "hunter2"}}}};
    }

private slots:
    void anAttachedWindowFollowsTheServers()
    {
        const FakeToolServer server;
        ServedRig rig;
        rig.serve();
        const auto attached = connectTo(rig.link());
        WindowDriver window(*attached);
        window.openSetting("goToToolServers");
        QVERIFY(waitUntil([&] { return window.shown("toolServersEmpty") != nullptr; }));
        window.photograph("connections-empty");

        rig.configure({{"mcpServers", {{"files", server.entry()}, {"tickets", brokenServer()}}},
                       {"rules", json(R"([{"tool": "files__log", "decision": "allow"}])")}});
        QVERIFY(waitUntil([&] { return window.bylines("toolServers") == QStringList{"Ready, 12 tools", "Failed"}; }));
        VERIFY_SHOWS(window, "serverFacts", "Not trusted · MCP 2025-11-25");
        QCOMPARE(window.rows("serverTools").value(0), "echo | It claims | The fake tool echo");
        rig.model().script({Turn::calls("files__log", {{"text", "a line\n"}, {"times", 100}}), Turn::says("Done.")});
        rig.ask();
        VERIFY_SHOWS(window, "serverLog", "a line");
        window.photograph("connections");

        window.clickRow("toolServers", 1);
        VERIFY_SHOWS(window, "serverProblem", "exited with status 1");
        VERIFY_SHOWS(window, "serverLog", "<b>Bad</b> key [hidden]");
        window.photograph("connections-failed");
        rig.configure({{"mcpServers", {{"tickets", nullptr}}}});
        VERIFY_SHOWS(window, "serverName", "files");
    }

    void aServerIsTestedUnderAnyName()
    {
        const FakeToolServer server({"--http"});
        Rig rig;
        rig.start();
        WindowDriver window(rig.connection());
        window.openSetting("goToToolServers");
        VERIFY_SHOWS(window, "settingsEmpty", "None yet");
        window.press("add:mcpServers");
        window.fill("setting:name", "Our files (old)");
        window.fill("setting:url", "files");
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "Address: Expected a URL");
        window.fill("setting:url", server.spec().url.toString());
        window.press("testSetting");
        VERIFY_SHOWS(window, "settingFinding", "It answers, with 12 tools");
        window.press("confirm");
        VERIFY_SHOWS(window, "serverName", "Our_files_old");
    }

    void aViewerGetsNoStderr()
    {
        ServedRig rig;
        rig.configure({{"mcpServers", {{"tickets", brokenServer()}}}});
        rig.serve();
        const auto first = [&rig](const QString& token) {
            return rig.call("GET /tool-servers", {}, token).json()["tool_servers"][0];
        };
        QVERIFY(waitUntil([&] { return stringIn(first(ownerSecret)["stderr"]).contains("key [hidden]"); }));
        Json seen = first(rig.addToken("vic", Role::Viewer));
        QCOMPARE(seen["location"], Json("sh"));
        QCOMPARE(seen["stderr"], Json(""));
    }
};

BELAY_TEST(ConnectionsTest)
#include "connections_test.moc"
