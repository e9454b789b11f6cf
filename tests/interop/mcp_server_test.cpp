#include "tests/support/mcp/tool_servers.h"
#include "tests/support/node.h"
#include "tests/support/serving/served_rig.h"

#include <QProcess>

using namespace belay;
using namespace belay::test;

/// The official client uses a foreign server through Belay.
class McpGatewayTest : public QObject
{
    Q_OBJECT

    QProcess m_client;

    void order(const Json& line) { m_client.write(toBytes(line) + '\n'); }

    /// The next line of that kind.
    Json heard(const char* kind)
    {
        while (waitUntil([this] { return m_client.canReadLine() || m_client.state() == QProcess::NotRunning; })
               && m_client.canReadLine()) {
            if (const Json line = must(parseJson(m_client.readLine())); line.contains(kind))
                return line.at(kind);
        }
        abortTest(QString("The client gave no %1. %2").arg(kind, m_client.readAllStandardError()));
    }

    static Action cardOf(Rig& rig) { return rig.get(ListActions{.statuses = {ActionStatus::Proposed}}).items.at(0); }

private slots:
    void initTestCase() { REQUIRE_NODE(20); }

    void cleanup()
    {
        m_client.kill();
        m_client.waitForFinished();
    }

    void aCallIsHeldUntilItIsApproved_data()
    {
        QTest::addColumn<QString>("era");
        QTest::addColumn<QString>("revision");
        QTest::addColumn<bool>("overHttp");
        for (const bool overHttp : {false, true}) {
            QTest::addRow("handshake %s", overHttp ? "http" : "stdio") << "legacy"
                                                                       << "2025-11-25" << overHttp;
            QTest::addRow("modern %s", overHttp ? "http" : "stdio") << "modern"
                                                                    << "2026-07-28" << overHttp;
        }
    }

    void aCallIsHeldUntilItIsApproved()
    {
        QFETCH(QString, era);
        QFETCH(bool, overHttp);
        const FakeToolServer foreign;
        ServedRig rig;
        rig.configure({{"mcpServers", {{"far", foreign.entry()}}},
                       {"rules", json(R"([{"tool": "far__grow", "decision": "allow"}])")}});
        rig.serve();
        const QString link = rig.link(rig.addToken("bot", Role::Agent));
        m_client.start(
            nodeProgram(20),
            loopbackOnly("sdk_client.mjs") + QStringList{era}
                + (overHttp ? QStringList{link + "mcp"} : QStringList{programPath("belay"), "mcp", "--attach", link}));
        const Json hello = heard("hello");
        QTEST(stringIn(hello["revision"]), "revision");
        VERIFY_CONTAINS(toText(hello["tools"]), QRegularExpression("run_sql.*far__write"));

        order({{"name", "far__write"}, {"arguments", {{"text", "first"}}}});
        VERIFY_CONTAINS(stringIn(heard("progress")["message"]), "Waiting for an operator");
        QVERIFY(foreign.received("tools/call").empty());
        QCOMPARE(rig.approve(cardOf(rig).id).status, ActionStatus::Executed);
        QCOMPARE(heard("result")["content"][0]["text"], "first");

        order({{"name", "far__write"}, {"arguments", {{"text", "second"}}}});
        heard("progress");
        const ActionId second = cardOf(rig).id;
        order({{"cancel", true}});
        QVERIFY(waitUntil([&] { return rig.get(GetAction{second}).status == ActionStatus::Withdrawn; }));
        QCOMPARE(foreign.received("tools/call").size(), 1U);

        order({{"name", "far__grow"}, {"arguments", {{"text", "fresh"}}}});
        VERIFY_CONTAINS(toText(heard("changed")), "far__fresh");
        m_client.closeWriteChannel();
        QVERIFY(waitUntil([this] { return m_client.state() == QProcess::NotRunning; }));
    }
};

BELAY_TEST(McpGatewayTest)
#include "mcp_server_test.moc"
