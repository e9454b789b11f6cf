#include "tests/support/files.h"
#include "tests/support/node.h"
#include "tests/support/testing.h"

#include <QProcess>

using namespace belay;
using namespace belay::test;

/// The official conformance scenarios that apply to a client of tools. docs/reference/mcp.md has the others.
class ClientConformanceTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_NODE(22); }

    void passes_data()
    {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("revision");
        const auto add = [](const char* revision, std::initializer_list<const char*> scenarios) {
            for (const char* scenario : scenarios)
                QTest::addRow("%s %s", scenario, revision) << scenario << revision;
        };
        add("2025-06-18", {"initialize", "tools_call"});
        add("2025-11-25", {"initialize", "tools_call", "sse-retry", "json-schema-2020-12-preservation"});
        add("2026-07-28",
            {"tools_call", "request-metadata", "sep-2322-client-request-state", "http-standard-headers",
             "http-custom-headers", "http-invalid-tool-headers", "json-schema-ref-no-deref",
             "json-schema-2020-12-preservation"});
    }

    void passes()
    {
        QFETCH(QString, scenario);
        QFETCH(QString, revision);
        QProcess suite;
        suite.setWorkingDirectory(programPath("../tests/bin"));
        suite.setProcessChannelMode(QProcess::MergedChannels);
        suite.start(nodeProgram(22),
                    loopbackOnly("node_modules/@modelcontextprotocol/conformance/dist/index.js")
                        + QStringList{"client", "--command", "./conformance_client", "--scenario", scenario,
                                      "--spec-version", revision});
        QVERIFY(suite.waitForFinished(120'000));
        const QString report = QString::fromUtf8(suite.readAll());
        QVERIFY2(suite.exitCode() == 0, qPrintable(report.right(3000)));
        VERIFY_CONTAINS(report.right(1000), QRegularExpression("Passed: [1-9]\\d*/\\d+, 0 failed, 0 warnings"));
    }
};

BELAY_TEST(ClientConformanceTest)
#include "client_conformance_test.moc"
