#include "tests/support/mcp/tool_servers.h"
#include "tests/support/node.h"
#include "tests/support/serving/served_rig.h"

#include <QProcess>

using namespace belay;
using namespace belay::test;

/// The official conformance scenarios that apply to a server of tools. docs/reference/mcp.md has the others.
class ServerConformanceTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;
    std::unique_ptr<ListeningProgram> m_renamer;
    QString m_url;

private slots:
    void initTestCase()
    {
        REQUIRE_NODE(22);
        const Json fixtures = {{"command", nodeProgram(22)}, {"args", encode(loopbackOnly("fixture_server.mjs"))}};
        m_rig = std::make_unique<ServedRig>();
        m_rig->configure({{"mcpServers", {{"fixtures", fixtures}}},
                          {"rules", json(R"([{"tool": "fixtures__*", "decision": "allow"}])")}});
        m_rig->serve();
        m_url = m_rig->link(m_rig->addToken("suite", Role::Agent)) + "mcp";
        m_renamer = std::make_unique<ListeningProgram>(nodeProgram(22), loopbackOnly("renaming_proxy.mjs") << m_url);
    }

    void cleanupTestCase() { m_rig.reset(); }

    void passes_data()
    {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("revision");
        QTest::addColumn<QStringList>("excused");
        const auto add = [](const char* revision, const char* scenario, const QStringList& excused = {}) {
            QTest::addRow("%s %s", scenario, revision) << scenario << revision << excused;
        };
        for (const char* scenario : {"server-initialize", "ping", "server-session-lifecycle"})
            add("2025-11-25", scenario);
        for (const char* scenario :
             {"tools-list", "dns-rebinding-protection", "server-sse-multiple-streams", "tools-call-simple-text",
              "tools-call-image", "tools-call-audio", "tools-call-embedded-resource", "tools-call-mixed-content",
              "tools-call-error", "tools-call-with-progress"}) {
            add("2025-11-25", scenario);
            add("2026-07-28", scenario);
        }
        add("2026-07-28", "http-header-validation");
        add("2026-07-28", "caching",
            {"sep-2549-prompts-list-caching-hints", "sep-2549-resources-list-caching-hints",
             "sep-2549-resources-templates-list-caching-hints"});
        add("2026-07-28", "server-stateless",
            {"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400",
             "sep-2575-http-server-no-independent-requests-on-stream", "sep-2575-server-no-log-without-loglevel"});
    }

    void passes()
    {
        QFETCH(QString, scenario);
        QFETCH(QString, revision);
        const std::size_t callsBefore = m_rig->get(ListActions{}).items.size();
        QProcess suite;
        suite.setProcessChannelMode(QProcess::MergedChannels);
        suite.start(nodeProgram(22),
                    loopbackOnly("node_modules/@modelcontextprotocol/conformance/dist/index.js")
                        + QStringList{"server", "--scenario", scenario, "--spec-version", revision, "--url",
                                      scenario.startsWith("tools-call") ? m_renamer->url().toString() : m_url});
        QVERIFY(waitUntil([&suite] { return suite.state() == QProcess::NotRunning; }));
        const QString report = QString::fromUtf8(suite.readAll());
        VERIFY_CONTAINS(report, QRegularExpression("Passed: [1-9]"));
        QStringList failed;
        for (const auto& check : QRegularExpression(R"(\[([\w-]+) *\] \S*FAILURE)").globalMatch(report))
            failed << check.captured(1);
        QFETCH(QStringList, excused);
        QVERIFY2(failed == excused && report.contains(QString(", %1 failed").arg(excused.size())),
                 qPrintable(report.right(3000)));
        // Some scenarios would also pass on the error for a tool that does not exist.
        QVERIFY(!scenario.startsWith("tools-call") || m_rig->get(ListActions{}).items.size() > callsBefore);
    }
};

BELAY_TEST(ServerConformanceTest)
#include "server_conformance_test.moc"
