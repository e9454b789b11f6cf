#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

class AutomationsTest : public QObject
{
    Q_OBJECT

private slots:
    void theDemosRunsOffline()
    {
        const Project project = Project::withDemoData();
        const Exit listed = project.run({"automations", "list"});
        VERIFY_CONTAINS(listed.out, "At 08:00 on Monday to Friday");
        VERIFY_CONTAINS(listed.out, "only while \"belay serve\" or the desktop runs");

        const Exit run = project.run({"automations", "run", "morning"});
        VERIFY_EXIT(run, 0);
        VERIFY_CONTAINS(run.out, "UNIT-4");
        const Json report = project.reply({"automations", "reports"})["sessions"].at(0);
        QCOMPARE(report["offline"], Json(true));
        project.reply({"automations", "dismiss", stringIn(report["id"])});
        VERIFY_CONTAINS(project.run({"automations", "reports"}).out, "No report waits.");
        VERIFY_CONTAINS(project.run({"automations", "runs", "morning"}).out, stringIn(report["id"]));

        QCOMPARE(project.reply({"automations", "pause", "morning"})["paused"], Json(true));
        QCOMPARE(project.reply({"automations", "resume", "morning"})["paused"], Json(false));
        VERIFY_CONTAINS(project.run({"automations", "run", "mroning"}).err, "Did you mean \"morning\"?");
        QCOMPARE(project.reply({"tokens", "add", "cron", "--automation", "morning"})["role"], Json("hook"));
        VERIFY_CONTAINS(project.run({"sessions", "stop", "--all"}).out, "Automations are held");
    }

    void checkNamesWhatIsWrong_data()
    {
        QTest::addColumn<QByteArray>("definition");
        QTest::addColumn<QString>("fault");
        const auto add = [](const char* name, const Json& keys, const char* fault) {
            Json definition = {{"prompt", "Go."}};
            definition.merge_patch(keys);
            QTest::newRow(name) << toBytes(definition) << fault;
        };
        add("expression", {{"schedule", "0 25 * * *"}}, "automations.bad.schedule: The hour cannot be \"25\"");
        add("zone", {{"schedule", "@daily"}, {"timezone", "Europe/Berln"}}, "bad.timezone: There is no time zone");
        add("query", {{"watch", {{"sql", "SELECT id FROM depos"}}}}, "depos");
        add("agent", {{"agent", "planer"}}, "Did you mean \"planner\"?");
        add("notify", {{"notify", "team"}}, "bad.notify");
        add("two triggers", {{"schedule", "@daily"}, {"hook", true}}, "at most one of");
        add("action", {{"prompt", nullptr}, {"action", "transfer"}}, "transfer_supply");
        add("parameter", {{"prompt", nullptr}, {"action", "transfer_supply"}, {"params", {{"supply", "water"}}}},
            "amount");
        add("column",
            {{"prompt", nullptr},
             {"watch", {{"sql", "SELECT id FROM units"}}},
             {"action", "transfer_supply"},
             {"from", {{"unit", "unit"}}}},
            "no column \"unit\"");
    }

    void checkNamesWhatIsWrong()
    {
        QFETCH(QByteArray, definition);
        QFETCH(QString, fault);
        const Project project = Project::withDemoData();
        project.configure({{"automations", {{"bad", json(definition)}}}});
        const Exit checked = project.run({"check"});
        QVERIFY2(checked.status > 0, checked.describe());
        VERIFY_CONTAINS((checked.out + checked.err).simplified(), fault);
        VERIFY_CONTAINS(checked.out + checked.err, "bad");
    }
};

BELAY_TEST(AutomationsTest)
#include "automations_test.moc"
