#include "models/presentation/analytics_widgets.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class AnalyticsTest : public QObject
{
    Q_OBJECT

    static Json rowsOf(const Analytics& analytics, const QString& title)
    {
        const LiveDashboard live = AnalyticsWidgets::of(analytics, false);
        const auto found = std::ranges::find(live.dashboard.widgets, title, &WidgetSpec::title);
        return live.data.at(found - live.dashboard.widgets.begin())->rows;
    }

private slots:
    void turnsSpeechesToolsAndCostAreAddedUp()
    {
        ServedRig rig;
        rig.configure({{"prices", {{fakeModel, {{"input", 1000}, {"output", 5000}}}}}});
        rig.serve();
        QCOMPARE(rowsOf(rig.get(GetAnalytics{}), "Completion rate"), json("[[null]]"));
        rig.model().script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}), Turn::says("One."),
                            Turn::calls("run_sql", {{"sql", "SELECT nonsense"}}), Turn::says("Two."),
                            Turn::says("Three."), Turn::says("Four."), Turn::fails(400)});
        const SessionId crew = must(rig.send(StartSession{.prompt = "Go.", .agents = {"ann", "bob"}, .rounds = 2})).id;
        QCOMPARE(rig.rest(crew).status, SessionStatus::Completed);
        const Session failed = rig.ask();
        QCOMPARE(failed.status, SessionStatus::Failed);

        const Analytics one = rig.get(GetAnalytics{crew});
        QCOMPARE(one.turns, 6);
        QCOMPARE(one.timeline.size(), 6U);
        QCOMPARE(one.timeline.back().name, "6");
        QCOMPARE(rowsOf(one, "Tokens"), Json::array({Json::array({6 * (fakeInputTokens + fakeOutputTokens)})}));
        QCOMPARE(one.usage.cost.value_or(0), 6 * 0.2);
        QCOMPARE(rowsOf(one, "Messages per agent"), json(R"([["ann", 2], ["bob", 2]])"));
        QCOMPARE(rowsOf(one, "Who followed whom"), json(R"([["ann", "bob", 2], ["bob", "ann", 1]])"));
        Json tool = rowsOf(one, "Tool calls").at(0);
        tool.erase(3);
        QCOMPARE(tool, json(R"(["run_sql", 2, 50])"));
        QVERIFY(rig.get(GetAnalytics{failed.id}).tools.empty());
        QCOMPARE(rowsOf(rig.get(GetAnalytics{}), "Completion rate"), json("[[50]]"));
        QCOMPARE(rig.call("GET /analytics").json()["sessions"], Json(2));
        QCOMPARE(rig.call("GET /analytics?session=ses_none").status, 404);

        // One call without a count makes the cost unknown.
        rig.model().script({Turn::says("Free?").withoutUsage()});
        QCOMPARE(rowsOf(rig.get(GetAnalytics{rig.ask().id}), "Tokens"), json("[[null]]"));
        QCOMPARE(rowsOf(rig.get(GetAnalytics{}), "Cost"), json("[[null]]"));
    }

    void timeToApprovalIsTheMedianOfWhatPeopleApproved()
    {
        Rig rig;
        rig.start();
        for (const Milliseconds wait : {Milliseconds(1min), Milliseconds(20h), Milliseconds(30min)}) {
            const ActionId id = rig.propose("nuts", 1).id;
            rig.advanceClock(wait);
            rig.approve(id);
        }
        VERIFY_OK(rig.send(RejectAction{.id = rig.propose("nuts", 2).id}));
        rig.configure({{"rules", Json::array({{{"tool", "take"}, {"decision", "allow"}}})}});
        rig.model().script({Turn::calls("propose_action", taking("nuts", 3)), Turn::says("Taken.")});
        QCOMPARE(rig.ask().status, SessionStatus::Completed);

        const Analytics analytics = rig.get(GetAnalytics{});
        QCOMPARE(analytics.approved, 4);
        QCOMPARE(analytics.rejected, 1);
        QCOMPARE(analytics.timeToApproval.value_or(0ms) / 1min, 30);
    }
};

BELAY_TEST(AnalyticsTest)
#include "analytics_test.moc"
