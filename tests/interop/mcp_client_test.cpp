#include "tests/support/files.h"
#include "tests/support/mcp/tool_servers.h"
#include "tests/support/node.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

/// Belay's client against the official servers.
class McpClientInteropTest : public QObject
{
    Q_OBJECT

    using Client = mcp::client::Client;

    std::unique_ptr<ListeningProgram> m_listening;

    static QStringList official(const QString& package)
    {
        return loopbackOnly("node_modules/@modelcontextprotocol/" + package + "/dist/index.js");
    }

    static void addTransportRows()
    {
        QTest::addColumn<bool>("http");
        QTest::newRow("stdio") << false;
        QTest::newRow("http") << true;
    }

    mcp::client::ServerSpec serve(const QStringList& arguments, const QString& httpArgument)
    {
        QFETCH(bool, http);
        mcp::client::ServerSpec spec = programSpec(nodeProgram(20), arguments);
        spec.probeTimeout = std::chrono::minutes(1);
        if (http) {
            QProcessEnvironment anyPort;
            anyPort.insert("PORT", "0");
            m_listening =
                std::make_unique<ListeningProgram>(nodeProgram(20), arguments + QStringList{httpArgument}, anyPort);
            spec.url = m_listening->url();
        }
        return spec;
    }

private slots:
    void initTestCase() { REQUIRE_NODE(20); }
    void cleanup() { m_listening.reset(); }

    void serverEverything_data() { addTransportRows(); }
    void serverEverything()
    {
        qputenv("SOME_KEY", "not for servers");
        Client client(serve(official("server-everything"), "streamableHttp"));
        QCOMPARE(settle(client), "");
        QCOMPARE(client.revision(), "2025-11-25");
        QCOMPARE(callTool(client, "echo", {{"message", "水"}}).text(), "Echo: 水");
        QVERIFY(callTool(client, "get-sum", {{"a", "one"}}).isError());
        VERIFY_CONTAINS(callTool(client, "get-tiny-image").text(), "[image, image/png: not shown]");
        const QString variables = callTool(client, "get-env").text();
        QVERIFY(variables.contains("PATH") && !variables.contains("SOME_KEY"));

        mcp::client::Call* call =
            startCall(client, "trigger-long-running-operation", {{"duration", 0.2}, {"steps", 2}});
        int reports = 0;
        connect(call, &mcp::client::Call::progressed, this, [&reports] { ++reports; });
        VERIFY_CONTAINS(outcomeOf(call).text(), "completed");
        QCOMPARE(reports, 2);
        closeAndWait(client);
    }

    void serverFilesystem()
    {
        const QTemporaryDir folder;
        Client client(programSpec(nodeProgram(20), official("server-filesystem") << folder.path()));
        const QString path = folder.filePath("note.txt");
        QVERIFY(!callTool(client, "write_file", {{"path", path}, {"content", "Größe"}}).isError());
        QCOMPARE(readFile(path), "Größe");
        QCOMPARE(callTool(client, "read_text_file", {{"path", path}}).text(), "Größe");
        QVERIFY(callTool(client, "read_text_file", {{"path", folder.filePath("absent")}}).isError());
        QVERIFY(client.tool("read_text_file")->claimsReadOnly() && !client.tool("write_file")->claimsReadOnly());
    }

    void aServerOnSdk2_data() { addTransportRows(); }
    void aServerOnSdk2()
    {
        Client client(serve(loopbackOnly("modern_server.mjs"), "http"));
        QCOMPARE(settle(client), "");
        QCOMPARE(client.revision(), "2026-07-28");
        for (const QString& region : QStringList{"eu", " 水\n", ""})
            QCOMPARE(callTool(client, "where", {{"region", region}}).text(), "in " + region);
        QCOMPARE(callTool(client, "grow").text(), "grown");
        QVERIFY(waitUntil([&] { return client.tool("fresh") != nullptr; }));
    }
};

BELAY_TEST(McpClientInteropTest)
#include "mcp_client_test.moc"
