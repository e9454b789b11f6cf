#include "tests/support/mcp/tool_servers.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::mcp::client;
using namespace belay::test;

/// What holds for both transports in both eras.
class ContractTest : public QObject
{
    Q_OBJECT

    static QStringList switches()
    {
        QFETCH_GLOBAL(QStringList, mode);
        return mode;
    }

    static bool wasToldToStop(const FakeToolServer& server)
    {
        if (switches() == QStringList{"--http", "--modern"})
            return server.waitFor("hung up") && server.received("notifications/cancelled").empty();
        return server.waitFor("notifications/cancelled")
            && server.received("notifications/cancelled")[0]["params"]["requestId"]
            == server.received("tools/call")[0]["id"];
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QStringList>("mode");
        QTest::newRow("stdio") << QStringList{};
        QTest::newRow("modern stdio") << QStringList{"--modern"};
        QTest::newRow("http") << QStringList{"--http"};
        QTest::newRow("modern http") << QStringList{"--http", "--modern"};
    }

    void itReadsEveryPageAndCalls()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        QCOMPARE(settle(client), "");
        QCOMPARE(client.revision(), switches().contains("--modern") ? "2026-07-28" : "2025-11-25");
        QCOMPARE(client.tools().size(), 12U);
        QVERIFY(client.tool("echo")->claimsReadOnly() && !client.tool("write")->claimsReadOnly());
        const CallOutcome outcome = callTool(client, "echo", {{"text", "Größe\n水"}});
        QVERIFY(!outcome.isError());
        QCOMPARE(outcome.text(), "Größe\n水");
    }

    void aResultHoldsNoCredentialOfItsServer()
    {
        const FakeToolServer server(switches());
        ServerSpec spec = server.spec();
        spec.credentials = QStringList{"a-long-secret"};
        Client client(spec);
        QCOMPARE(settle(client), "");
        QCOMPARE(callTool(client, "echo", {{"text", "KEY=a-long-secret;"}}).text(), "KEY=[hidden];");
    }

    void aSlowCallHoldsUpNoOther()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        for (int i = 0; i < 10; ++i)
            startCall(client, "hang");
        QVERIFY(server.waitFor("tools/call", 10));
        QCOMPARE(callTool(client, "echo", {{"text", "next"}}).text(), "next");
    }

    void aChangedListIsReadAgain()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        if (!switches().isEmpty())
            QVERIFY(server.waitFor(switches().contains("--modern") ? "subscriptions/listen" : "GET"));
        callTool(client, "grow", {{"text", "fresh"}});
        QVERIFY(waitUntil([&] { return client.tool("fresh") != nullptr; }));

        const Tool asApproved = *client.tool("write");
        callTool(client, "redefine", {{"text", "Now it deletes."}});
        QVERIFY(waitUntil([&] { return *client.tool("write") != asApproved; }));
        const CallOutcome outcome = outcomeOf(new Call(client, asApproved, Json::object()));
        QCOMPARE(outcome.kind, CallOutcome::Kind::NotSent);
        VERIFY_CONTAINS(outcome.text(), "changed this tool");
        QCOMPARE(server.received("tools/call").size(), 2U);
    }

    void progressIsReported()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        Call* call = startCall(client, "progress", {{"times", 3}});
        QList<double> shares;
        connect(call, &Call::progressed, this,
                [&](const Progress& step) { shares << step.done / step.total.value_or(0); });
        QVERIFY(!outcomeOf(call).isError());
        QCOMPARE(shares, QList<double>({1 / 3.0, 2 / 3.0, 1}));
    }

    void aTimeOutIsUnknownAndTheServerIsTold()
    {
        const FakeToolServer server(switches());
        ServerSpec spec = server.spec();
        spec.timeout = Milliseconds(500);
        Client client(spec);
        const CallOutcome outcome = callTool(client, "hang");
        QCOMPARE(outcome.kind, CallOutcome::Kind::Unknown);
        QCOMPARE(outcome.text(), "The server did not answer within 0.5 s.");
        QVERIFY(wasToldToStop(server));
        QCOMPARE(client.state(), Client::State::Ready);
    }

    void aCancelledCallKnowsWhetherItWasSent()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        QList<CallOutcome::Kind> outcomes;
        for (const bool wait : {false, true}) {
            Call* call = startCall(client, "hang");
            connect(call, &Call::finished, this, [&](const CallOutcome& outcome) { outcomes << outcome.kind; });
            QVERIFY(!wait || server.waitFor("tools/call"));
            call->cancel();
        }
        QCOMPARE(outcomes, QList({CallOutcome::Kind::NotSent, CallOutcome::Kind::Unknown}));
        QVERIFY(wasToldToStop(server));
        QCOMPARE(server.received("tools/call").size(), 1U);
    }

    void aServerThatDiesAtWorkIsNotAskedAgain()
    {
        FakeToolServer server(switches());
        Client client(server.spec());
        QCOMPARE(callTool(client, "die").kind, CallOutcome::Kind::Unknown);
        // A dying process can still accept a connection.
        server.stopListening();
        // A program is started again for the next call. Belay cannot do that for a remote server.
        QCOMPARE(callTool(client, "echo").kind,
                 switches().contains("--http") ? CallOutcome::Kind::NotSent : CallOutcome::Kind::Answered);
        QCOMPARE(server.received("tools/call").size(), switches().contains("--http") ? 1U : 2U);
    }

    void aProtocolErrorIsAFailedResultWithoutSecrets()
    {
        const FakeToolServer server(switches());
        ServerSpec spec = server.spec();
        spec.secrets << "hunter2";
        Client client(spec);
        const CallOutcome outcome = callTool(client, "fail", {{"text", "Bad key hunter2."}});
        QCOMPARE(outcome.kind, CallOutcome::Kind::Answered);
        QVERIFY(outcome.isError());
        QCOMPARE(outcome.text(), "The server answered with error -32602: Bad key [hidden].");
    }

    void anOversizedAnswerNamesTheLimit()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        const CallOutcome outcome = callTool(client, "raw", {{"text", "0123456789"}, {"times", 3'400'000}});
        QCOMPARE(outcome.kind, CallOutcome::Kind::Unknown);
        VERIFY_CONTAINS(outcome.text(), "limit of 33,554,432 bytes");
        QCOMPARE(callTool(client, "echo", {{"text", "next"}}).text(), "next");
    }

    void halfACharacterDoesNotCostTheResult()
    {
        const FakeToolServer server(switches());
        Client client(server.spec());
        // The fake sends Latin-1, so the accent arrives as a byte that is not UTF-8.
        const QString answer = "{\"jsonrpc\":\"2.0\",\"id\":ID,\"result\":{\"content\":[{\"type\":\"text\",\"text\":"
                               "\"é \\ud83d\\udeb0 \\\\ud83d \\ud83d\"}]}}";
        QCOMPARE(callTool(client, "raw", {{"text", answer}}).text(), "� 🚰 \\ud83d �");
    }

    void anEndlessListIsRefused()
    {
        const FakeToolServer server(switches() << "--endless");
        Client client(server.spec());
        VERIFY_CONTAINS(settle(client), "no last page");
    }
};

BELAY_TEST(ContractTest)
#include "contract_test.moc"
