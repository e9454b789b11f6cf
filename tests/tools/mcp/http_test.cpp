#include "tests/support/mcp/tool_servers.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::mcp::client;
using namespace belay::test;

class StreamableHttpTest : public QObject
{
    Q_OBJECT

private slots:
    void aSessionIsKeptAndEnded()
    {
        const FakeToolServer server({"--http"});
        ServerSpec spec = server.spec();
        spec.headers["authorization"] = "Bearer hunter2";
        spec.stopGrace = std::chrono::minutes(1);
        Client client(spec);
        callTool(client, "echo");
        closeAndWait(client);
        for (const char* method : {"notifications/initialized", "tools/call", "DELETE"}) {
            Json headers = server.received(method).at(0)["headers"];
            QCOMPARE(headers["authorization"], Json("Bearer hunter2"));
            QCOMPARE(headers["mcp-protocol-version"], Json("2025-11-25"));
            VERIFY_CONTAINS(stringIn(headers["mcp-session-id"]), "session-");
        }
    }

    void theModernRevisionRepeatsTheCallInHeaders()
    {
        const FakeToolServer server({"--http", "--modern"});
        Client client(server.spec());
        callTool(client, "echo", {{"text", "a\r\nHost: b"}});
        Json headers = server.received("tools/call").at(0)["headers"];
        QCOMPARE(headers["mcp-method"], Json("tools/call"));
        QCOMPARE(headers["mcp-name"], Json("echo"));
        QCOMPARE(headers["mcp-param-text"], Json("=?base64?YQ0KSG9zdDogYg==?="));
        QVERIFY(!headers.contains("mcp-session-id"));
    }

    void aFailedCallIsSentOnceAndSaysWhetherItMayHaveRun()
    {
        const std::pair<Json, CallOutcome::Kind> cases[] = {
            {{{"hangUp", true}}, CallOutcome::Kind::Unknown}, {{{"status", 202}}, CallOutcome::Kind::Unknown},
            {{{"status", 303}}, CallOutcome::Kind::Unknown},  {{{"status", 502}}, CallOutcome::Kind::Unknown},
            {{{"status", 307}}, CallOutcome::Kind::NotSent},  {{{"status", 401}}, CallOutcome::Kind::NotSent},
            {{{"status", 429}}, CallOutcome::Kind::NotSent}};
        const FakeToolServer server({"--http"});
        Client client(server.spec());
        std::size_t calls = 0;
        for (const auto& [arguments, kind] : cases) {
            QCOMPARE(callTool(client, "write", arguments).kind, kind);
            QCOMPARE(server.received("tools/call").size(), ++calls);
        }
    }

    void anExpiredSessionIsReplaced()
    {
        const FakeToolServer server({"--http"});
        Client client(server.spec());
        QVERIFY(server.waitFor("GET"));
        callTool(client, "echo", {{"forget", true}});
        const CallOutcome refused = callTool(client, "echo");
        QCOMPARE(refused.kind, CallOutcome::Kind::NotSent);
        VERIFY_CONTAINS(refused.text(), "no longer knows this session");
        QVERIFY(!callTool(client, "echo").isError());
        QCOMPARE(server.received("initialize").size(), 2U);
    }

    void aRestartIsNoticedWithoutACall()
    {
        for (const QStringList& switches : {QStringList{"--http"}, QStringList{"--http", "--modern"}}) {
            FakeToolServer first(switches);
            Client client(first.spec());
            QCOMPARE(settle(client), "");
            QVERIFY(first.waitFor(switches.size() == 1 ? "GET" : "subscriptions/listen"));
            callTool(client, "grow", {{"text", "passing"}});
            QVERIFY(waitUntil([&] { return client.tool("passing") != nullptr; }));
            first.stopListening();
            QVERIFY(waitUntil([&] { return client.problem().contains("cannot be reached"); }));

            const FakeToolServer second(switches + QStringList{"--port", QString::number(first.spec().url.port())});
            QVERIFY(waitUntil([&] { return client.state() == Client::State::Ready; }));
            QVERIFY(!client.tool("passing"));
        }
    }

    void aRefusalSaysWhatToDo()
    {
        const std::pair<const char*, const char*> cases[] = {
            {"401", "no OAuth sign-in"}, {"308", "follows no redirect"}, {"405", "older SSE transport"}};
        for (const auto& [status, advice] : cases) {
            const FakeToolServer server({"--http", "--status", status});
            Client client(server.spec());
            VERIFY_CONTAINS(settle(client), advice);
        }
    }
};

BELAY_TEST(StreamableHttpTest)
#include "http_test.moc"
