#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

/// From a question in the composer to a row in the database, in the real window.
class GovernedLoopTest : public QObject
{
    Q_OBJECT

    static ActionId onlyAction(Stage& stage)
    {
        const Page<Action> actions = must(queryOf(stage.connection(), ListActions{}));
        return actions.items.size() == 1 ? actions.items.front().id : ActionId{};
    }

    /// Reads the products that are low, and orders ten more of those that came back.
    static Turn reorderingAgent(const SeenRequest& request)
    {
        if (request.results.empty())
            return Turn::calls("run_sql",
                               {{"sql", "SELECT ProductID FROM Products WHERE UnitsInStock < ReorderLevel"}});
        if (request.results.size() > 1)
            return Turn::says("The order is placed.");
        QStringList ids;
        const Json found = request.results.front().json();
        for (const Json& row : member(found, "rows"))
            ids << toText(row.front());
        const QString sql =
            "UPDATE Products SET UnitsOnOrder = UnitsOnOrder + 10 WHERE ProductID IN (" + ids.join(", ") + ')';
        return Turn::says(QString("**%1 products** are below their reorder level.").arg(ids.size()))
            .andCalls("propose_action",
                      {{"action", "edit_rows"}, {"params", {{"sql", sql}}}, {"reason", "They run out soon."}});
    }

private slots:
    void onNorthwindTheCardShowsExactlyTheRowsThatThenChange()
    {
        const auto stage = Stage::northwind();
        if (!stage)
            QSKIP(northwindMissing);
        stage->model().respondWith(reorderingAgent);
        const QString everything = "SELECT ProductID, UnitsOnOrder, ProductName, * FROM Products ORDER BY ProductID";
        const Json before = stage->database().rows(everything);

        WindowDriver window(stage->connection());
        window.say("Reorder whatever is below its reorder level");
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        VERIFY_SHOWS(window, "cardSummary", "18 rows updated in Products");
        VERIFY_SHOWS(window, "cardReason", "They run out soon.");
        VERIFY_SHOWS(window, "sessionStatus", "Waits for approval");
        QVERIFY(waitUntil([&] { return window.window().windowTitle() == "(1) ? waiting — Shop — Belay"; }));
        QStringList card = window.rows("changes");

        QCOMPARE(card.size(), 18);
        QCOMPARE(stage->database().rows(everything), before);
        window.photograph("northwind");

        window.press("approve");
        VERIFY_SHOWS(window, "cardOutcome", "Executed. Approved by olive");
        const Json after = stage->database().rows(everything);
        QStringList changed;
        for (std::size_t row = 0; row < before.size(); ++row) {
            if (before[row] != after[row])
                changed << QString("%1 (%2) | %3 → %4")
                               .arg(stringIn(before[row][2]), toText(before[row][0]), toText(before[row][1]),
                                    toText(after[row][1]));
        }
        card.sort();
        changed.sort();
        QCOMPARE(card, changed);
        QCOMPARE(stage->auditOf(onlyAction(*stage)),
                 QStringList({"action_proposed", "action_approved", "action_executed"}));
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QCOMPARE(window.rows("transcript").last(), "The order is placed.");
        QVERIFY(waitUntil([&] { return window.window().windowTitle() == "Shop — Belay"; }));
        QCOMPARE(stage->model().rejections(), QStringList());
    }

    void onTheDemoDataTheOfflineModelAnswersAndProposes()
    {
        const auto stage = Stage::demo();
        const auto water = [&] {
            return stage->database()
                .value("SELECT quantity FROM stock WHERE depot = 'DEP-1' AND supply = 'water'")
                .get<int>();
        };
        const int before = water();
        WindowDriver window(stage->connection());
        VERIFY_SHOWS(window, "composerHint", "Offline model");
        window.photograph("welcome");
        window.press("examplePrompt");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        VERIFY_SHOWS(window, "sessionFacts", "offline model");
        QVERIFY(waitUntil([&] { return window.rows("transcript").join(' ').contains("UNIT-1"); }));

        window.say("Send 500 water from DEP-1 to UNIT-1");
        QVERIFY(waitUntil([&] { return window.canPress("approve"); }));
        const QString card = window.rows("changes").join('\n');
        VERIFY_CONTAINS(card, QString("(depot=DEP-1, supply=water) | %1 → %2").arg(before).arg(before - 500));
        VERIFY_CONTAINS(card, "sent_at | set when run like 2");
        window.press("tabChecks");
        VERIFY_SHOWS(window, "cardChecks", "4 of 4 checks passed");
        QCOMPARE(water(), before);

        window.press("approve");
        VERIFY_SHOWS(window, "cardStatus", "Executed");
        QCOMPARE(water(), before - 500);
        QCOMPARE(stage->auditOf(onlyAction(*stage)),
                 QStringList({"action_proposed", "action_approved", "action_executed"}));
        QVERIFY(waitUntil([&] { return window.rows("activity").join('\n').contains("Action executed"); }));
        window.photograph("executed");
    }
};

BELAY_TEST(GovernedLoopTest)
#include "governed_loop_test.moc"
