#include "tests/support/mcp/tool_servers.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::mcp::client;
using namespace belay::test;

class StdioTest : public QObject
{
    Q_OBJECT

private slots:
    void everyKindOfStartEndsInARevision_data()
    {
        QTest::addColumn<QStringList>("switches");
        QTest::addColumn<QString>("revision");
        QTest::newRow("deaf to the probe") << QStringList{"--on-probe", "ignore"} << "2025-11-25";
        QTest::newRow("killed by the probe") << QStringList{"--on-probe", "exit"} << "2025-11-25";
        QTest::newRow("slow") << QStringList{"--late"} << "2025-11-25";
        QTest::newRow("slow and modern") << QStringList{"--late", "--modern"} << "2026-07-28";
        QTest::newRow("oldest") << QStringList{"--revision", "2024-11-05"} << "2024-11-05";
    }

    void everyKindOfStartEndsInARevision()
    {
        QFETCH(QStringList, switches);
        const FakeToolServer server(switches);
        ServerSpec spec = server.spec();
        if (!switches.contains("exit"))
            spec.probeTimeout = Milliseconds(10);
        Client client(spec);
        QCOMPARE(settle(client), "");
        QTEST(client.revision(), "revision");
        QVERIFY(!callTool(client, "echo").isError());
    }

    void aFailedStartNamesItsCause()
    {
        const FakeToolServer future({"--revision", "2031-01-01"});
        Client incompatible(future.spec());
        VERIFY_CONTAINS(settle(incompatible), "speaks MCP revision \"2031-01-01\"");

        Client absent(programSpec("no-such-server", {}));
        VERIFY_CONTAINS(settle(absent), "no program \"no-such-server\"");

        Client broken(programSpec("sh", {"-c", "printf 'KEY is not set\\n    at main\\n' >&2; exit 4"}));
        settle(broken);
        QCOMPARE(broken.problemWithLog(), "The server exited with status 4.\nKEY is not set");

        ServerSpec spec = programSpec("sleep", {"600"});
        spec.startTimeout = Milliseconds(100);
        Client silent(spec);
        VERIFY_CONTAINS(settle(silent), "not ready within 0.1 s");
    }

    void eachFailureDoublesTheWait()
    {
        ServerSpec spec = programSpec("false", {});
        spec.firstBackOff = Milliseconds(1);
        Client client(spec);
        QList<qint64> waits;
        connect(&client, &Client::changed, this, [&] {
            if (client.state() == Client::State::Failed)
                waits << client.backOff().count();
        });
        QVERIFY(waitUntil([&] { return waits.size() >= 10; }));
        QCOMPARE(waits.first(10), QList<qint64>({1, 2, 4, 8, 16, 32, 64, 128, 256, 256}));
    }

    void aDeadServerComesBackByItself()
    {
        const FakeToolServer server;
        ServerSpec spec = server.spec();
        spec.firstBackOff = Milliseconds(1);
        Client client(spec);
        QCOMPARE(callTool(client, "die").text(), "The server exited with status 3.");
        QVERIFY(server.waitFor("initialize", 2));
        QCOMPARE(settle(client), "");
        QCOMPARE(server.received("tools/call").size(), 1U);
    }

    void fiftyMegabytesOfStderrLeaveOnlyATail()
    {
        const FakeToolServer server;
        ServerSpec spec = server.spec();
        spec.secrets << "hunter2";
        Client client(spec);
        QCOMPARE(callTool(client, "log", {{"text", "a hunter2\n"}, {"times", 5'000'000}}).text(), "logged");
        callTool(client, "log", {{"text", "\x1b[31mthe end\x1b[0m\r\n"}});
        QVERIFY(waitUntil([&] { return client.log().endsWith("a [hidden]\nthe end\n"); }));
        QVERIFY(client.log().size() < 2 * LogTail::keptBytes);
    }

    void noCutShowsPartOfASecret()
    {
        const QByteArray secret = "0123456789";
        for (qsizetype filler = LogTail::keptBytes - 12; filler <= LogTail::keptBytes; ++filler) {
            LogTail tail({secret});
            for (const char byte : QByteArray(QByteArray(20'000, '.') + secret + QByteArray(filler, '.')))
                tail.append({&byte, 1});
            QVERIFY(!tail.text().contains(QRegularExpression("\\d")));
        }
        LogTail tail({secret});
        tail.append("key 01234567");
        QCOMPARE(tail.text(), "key [hidden]");
    }

    void chatterOnStdoutGoesToTheLog()
    {
        const FakeToolServer server;
        Client client(server.spec());
        const QString lines =
            "Starting up\n{\"level\": \"info\"}\n{\"jsonrpc\": \"2.0\", \"id\": 999, \"result\": {}}\n"
            "[{\"jsonrpc\": \"2.0\", \"id\": ID, \"result\": {\"structuredContent\": {\"a\": 1}}}]\r";
        QCOMPARE(callTool(client, "raw", {{"text", lines}}).text(), "{\"a\":1}");
        QCOMPARE(client.log(), "[stdout] Starting up\n[stdout] {\"level\": \"info\"}\n");
    }

    void progressExtendsACallButNotForEver()
    {
        const FakeToolServer server;
        ServerSpec spec = server.spec();
        spec.timeout = Milliseconds(1000);
        Client client(spec);
        QCOMPARE(callTool(client, "progress", {{"times", 100'000}, {"pause", 5}}).text(),
                 "The server did not answer within 10 s.");
    }

    void theServersOwnRequestsAreAnswered()
    {
        const FakeToolServer server;
        Client client(server.spec());
        callTool(client, "ask");
        QVERIFY(server.waitFor("", 2));
        QCOMPARE(server.received("")[0]["result"], Json::object());
        QCOMPARE(server.received("")[1]["error"]["code"], Json(-32601));
    }

    void aBadToolDoesNotSpoilTheOthers()
    {
        for (const char* tool : {R"({"name": "echo", "inputSchema": {}})", R"({"name": "bare"})",
                                 R"({"name": "a\u202Eb", "inputSchema": {}})", "7"}) {
            const FakeToolServer server({"--tool", tool});
            Client client(server.spec());
            QCOMPARE(settle(client), "");
            QCOMPARE(client.tools().size(), 12U);
            VERIFY_CONTAINS(client.log(), "is left out");
        }
    }

    void closingLetsTheServerLeave()
    {
        const FakeToolServer server;
        ServerSpec spec = server.spec();
        spec.stopGrace = std::chrono::minutes(1);
        Client client(spec);
        settle(client);
        closeAndWait(client);
        QCOMPARE(server.received("end of input").size(), 1U);
        QCOMPARE(callTool(client, "echo").kind, CallOutcome::Kind::NotSent);
    }

    void twentyReconnectsOfAStubbornServerLeaveNoProcess()
    {
        const FakeToolServer server({"--stubborn"});
        ServerSpec spec = server.spec();
        spec.process.arguments =
            QStringList{"-c", "trap '' TERM; \"$0\" \"$@\"; sleep 600", spec.process.program} + spec.process.arguments;
        spec.process.program = "sh";
        spec.stopGrace = Milliseconds(10);
        for (int i = 0; i < 20; ++i) {
            Client client(spec);
            QCOMPARE(settle(client), "");
            QVERIFY(server.processCount() >= 2);
            if (i % 2 == 1)
                closeAndWait(client);
        }
        QVERIFY(waitUntil([&] { return server.processCount() == 0; }));
    }
};

BELAY_TEST(StdioTest)
#include "stdio_test.moc"
