#include "app/server/access/access.h"
#include "tests/support/program.h"
#include "tests/support/stage/stage.h"
#include "tests/views/boards/board_driver.h"

using namespace belay;
using namespace belay::test;

/// The demo in the real window: a question, a change and a dashboard.
class ThreePromptsTest : public QObject
{
    Q_OBJECT

    static constexpr auto stockChart = "Total quantity in stock by depot and supply";

    /// For each supply, what each depot holds.
    static Json stockBySql(Stage& stage)
    {
        Json sets = Json::array();
        for (const Json& supply : stage.database().rows("SELECT DISTINCT supply FROM stock ORDER BY 1")) {
            Json& values = sets.emplace_back(Json::array());
            for (const Json& row : stage.database().rows(
                     QString("SELECT total(quantity) FROM depots LEFT JOIN stock ON depot = id AND supply = '%1' "
                             "GROUP BY id ORDER BY id")
                         .arg(stringIn(supply[0]))))
                values.push_back(row[0]);
        }
        return sets;
    }

    static void run(Stage& stage, Connection& connection)
    {
        const QStringList prompts = must(queryOf(connection, GetWorkspace{})).examplePrompts;
        QCOMPARE(prompts.size(), 3);
        BoardDriver window(connection);
        const auto said = [&window](const char* part) {
            // A draft has the words too.
            return waitUntil([&] { return window.rows("transcript").join('\n').contains(part); })
                && waitUntil([&] { return window.text("sessionStatus").contains("Done"); });
        };
        window.say(prompts[0]);
        QVERIFY(said("**3 units** are critically low on water"));
        window.say(prompts[1]);
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));

        // The card is left waiting, so that the chart is seen both before and after.
        window.press("newSession");
        window.say(prompts[2]);
        QVERIFY(said("I published the dashboard **Depots**"));
        window.photograph("published");
        window.clickRow("transcript", QRegularExpression("Published: Depots.*"));
        VERIFY_SHOWS(window, "boardTitle", "Depots");
        const Json before = stockBySql(stage);
        QCOMPARE(before.back().front(), Json(900));
        QCOMPARE(window.barsIn(stockChart), before);
        QVERIFY(waitUntil([&] { return window.textIn("Transfers", "statValue") == "4"; }));
        window.photograph("dashboard-before");

        const ActionId waiting = must(queryOf(connection, ListActions{})).items.at(0).id;
        must(sendTo(connection, ApproveAction{waiting}));
        QVERIFY(
            waitUntil([&] { return must(queryOf(connection, GetAction{waiting})).status == ActionStatus::Executed; }));
        const Json after = stockBySql(stage);
        QCOMPARE(after.back().front(), Json(400));
        QVERIFY(waitUntil([&] { return window.barsIn(stockChart) != before; }));
        QCOMPARE(window.barsIn(stockChart), after);
        QVERIFY(waitUntil([&] { return window.textIn("Transfers", "statValue") == "5"; }));

        window.press("goToSessions");
        window.say("Add a pie chart of total people of units by location to the dashboard");
        QVERIFY(said("I added"));
        window.press("sessionAnalytics");
        VERIFY_SHOWS(window, "boardTitle", "Analytics: Build me");
        QVERIFY(waitUntil([&] { return window.barsIn("Messages per agent") == json("[[2]]"); }));
        window.photograph("session-analytics");
        window.press("leaveBoard");
        QVERIFY(said("I added"));
        window.openNewest();
        window.chartIn("Total people in units by location");
        window.press("leaveBoard");
        window.photograph("dashboards");
        window.press("workspaceAnalytics");
        QCOMPARE(window.textIn("Approved", "statValue"), "1");
        window.photograph("workspace-analytics");
    }

private slots:
    void embedded()
    {
        const auto stage = Stage::demo();
        run(*stage, stage->connection());
    }

    void attached()
    {
        const auto stage = Stage::demo();
        stage->stop();
        Program server({"serve", "-w", stage->folder(), "--port", "0", "--json"});
        QVERIFY(server.waitFor("\n"));
        const auto access = must(Access::toLink(stringIn(json(qUtf8Printable(server.output()))["link"])));
        run(*stage, access->connection());
    }
};

BELAY_TEST(ThreePromptsTest)
#include "three_prompts_test.moc"
