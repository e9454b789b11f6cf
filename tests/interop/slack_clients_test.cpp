#include "tests/support/files.h"
#include "tests/support/node.h"
#include "tests/support/serving/fake_slack.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QScopeGuard>

using namespace belay;
using namespace belay::test;

/// Slack's official clients use the fake Slack, so that the fake is more than our own reading of Slack's documents.
class SlackClientsTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_NODE(20); }

    void theyPostUpdateTakeClicksAndReconnect()
    {
        FakeSlack slack;
        QProcess node;
        node.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        node.start(
            nodeProgram(20),
            {sourcePath("tests/interop/slack_app.mjs"), slack.baseUrl(), FakeSlack::appToken, FakeSlack::botToken});
        const auto ending = qScopeGuard([&node] {
            node.kill();
            node.waitForFinished();
        });
        const auto comes = [&node](const std::function<bool()>& condition) {
            return waitUntil([&] { return condition() || node.state() == QProcess::NotRunning; }) && condition();
        };
        QVERIFY(comes([&] { return slack.connections == 1; }));

        slack.click("U7", FakeSlack::buttonOf(slack.messages.at(0), "approve"));
        QVERIFY(comes([&] { return !slack.whispers.empty(); }));
        QCOMPARE(FakeSlack::wordsOf(slack.messages.at(0)), "T1/U7 clicked act_1 abc\n");
        QCOMPARE(FakeSlack::wordsOf(slack.whispers.at(0)), "message_not_found\n");

        slack.refresh();
        QVERIFY(comes([&] { return slack.connections == 2; }));
        QCOMPARE(FakeSlack::wordsOf(slack.slashCommand("U7", "link x")), "U7 typed /belay link x\n");
    }
};

BELAY_TEST(SlackClientsTest)
#include "slack_clients_test.moc"
