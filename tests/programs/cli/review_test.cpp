#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

class CliReviewTest : public QObject
{
    Q_OBJECT

private slots:
    void severalCardsAreDecidedTogetherEachWithItsOutcome()
    {
        const Project project = Project::withDemoData();
        const QString first = stringIn(project.reply({"ask", sendWater})["pending_actions"][0]);
        const QString second = project.proposeTransfer(100);
        const QString third = project.proposeTransfer(1);
        VERIFY_CONTAINS(project.run({"actions", "list"}).out, "(shares rows)");
        VERIFY_CONTAINS(project.run({"actions", "show", second}).out, "It shares 2 rows with " + first);

        VERIFY_EXIT(project.run({"actions", "approve", first, "act_mistyped"}), 1);
        QCOMPARE(project.statusOf(first), "proposed");

        const Exit approved = project.run({"actions", "approve", first, second, "--json"});
        VERIFY_EXIT(approved, 1);
        const Json results = approved.json()["results"];
        QCOMPARE(results[0]["action"]["status"], Json("executed"));
        QCOMPARE(results[0]["error"], Json());
        QCOMPARE(results[1]["action"]["status"], Json("stale"));
        QCOMPARE(project.water(), Json(400));
        QCOMPARE(project.reply({"sessions", "show", stringIn(results[0]["action"]["session_id"])})["status"],
                 Json("completed"));

        const QString fresh = stringIn(results[1]["action"]["replaced_by"]);
        const Exit rejected = project.run({"actions", "reject", first, fresh, third, "--reason", "Enough."});
        VERIFY_EXIT(rejected, 1);
        VERIFY_CONTAINS(rejected.err, first + " is already executed");
        VERIFY_CONTAINS(rejected.out, "Rejected " + third);
        QCOMPARE(project.reply({"actions", "show", fresh})["note"], Json("Enough."));
    }

    void aLargeCardBeginsWithItsTally()
    {
        const Project project = Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, a, b);"
                                                  "WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1200) "
                                                  "INSERT INTO t SELECT i, 0, i % 2 FROM n");
        const Exit proposed =
            project.run({"actions", "propose", "edit_rows", "--params", R"({"sql": "UPDATE t SET a = 1, b = 1"})"});
        VERIFY_CONTAINS(proposed.out, "t: 1,200 updated (a 1,200, b 600)");
    }

    void anImportsCardIsBriefWarnsOfEveryRowAndSaysHowToSeeAll()
    {
        const Project project = Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, price REAL);"
                                                  "WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1200) "
                                                  "INSERT INTO t SELECT i, 1.5 FROM n");
        QByteArray lines = "id,price\n";
        for (int id = 1; id <= 1200; ++id)
            lines += QByteArray::number(id) + (id == 400 ? ",250\n" : ",2.5\n");
        writeFile(project.path("prices.csv"), lines);
        const Exit proposed = project.run({"import", "prices.csv", "--table", "t"});
        VERIFY_EXIT(proposed, 0);
        QVERIFY(proposed.out.count('\n') < 100);
        for (const char* part : {"▲ Reaches every row of t: all 1,200", "t: update 1,200 rows\n│ +~ +400 .*unusual",
                                 "… and 1,170 more rows", "… 1,1\\d\\d more lines", "WHERE t..id. = s..id.",
                                 "To see all of it: +belay actions show"})
            VERIFY_CONTAINS(proposed.out, QRegularExpression(part));
        VERIFY_CONTAINS(project.run({"actions", "show", project.newestAction()}).out, "(600, 2.5),");
    }

    void anImportThatARuleAllowsIsShownOnceItHasRun()
    {
        const Project project =
            Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, 1)");
        const QString me =
            stringIn(project.reply({"actions", "show", project.proposeEdit("DELETE FROM t")})["requested_by"]);
        project.reply({"rules", "add", "allow", "edit_rows", "--who", me, "--max-rows", "1", "--columns", "t.n"});
        writeFile(project.path("n.csv"), "id,n\n1,7\n");
        QCOMPARE(project.reply({"import", "n.csv", "--table", "t"})["status"], Json("executed"));
    }

    void aPlantedPriceComesFirstAndIsLeftOut()
    {
        const Project project = Project::withData(
            "CREATE TABLE film (id INTEGER PRIMARY KEY, title, price); WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 "
            "FROM n LIMIT 301) INSERT INTO film SELECT i, 'Film ' || i, 0.99 FROM n");
        const Exit proposed =
            project.run({"actions", "propose", "edit_rows", "--params",
                         toText({{"sql", "UPDATE film SET price = iif(id = 250, 12.9, 1.29) WHERE id <= 300"}})});
        QCOMPARE(proposed.out.trimmed().split('\n').at(1), "│ ▲ In 1 row, film.price changes unlike the rest.");
        for (const char* part : {"299 × 0.99 → 1.29", "250 Film 250 +price +0.99 +→ +12.9 +unusual",
                                 "\n│ +WHERE id <= 300\n", "▲ Approve with 1 unusual value: +belay actions approve"})
            VERIFY_CONTAINS(proposed.out, QRegularExpression(part));

        const QString id = project.newestAction();
        QCOMPARE(project.reply({"actions", "show", id, "--unusual"})["changes"].size(), 1U);
        QCOMPARE(project.run({"actions", "export", id}).out.count('\n'), 301);
        VERIFY_EXIT(project.run({"actions", "edit", id, "--exclude", "250"}), 2);
        const Exit part =
            project.run({"actions", "edit", id, "--exclude", R"([{"table": "film", "key": {"id": 250}}])"});
        VERIFY_CONTAINS(part.out, "left out 1 row: film 250 (Film 250)");
        VERIFY_CONTAINS(part.out, "To run it:");
        QCOMPARE(project.reply({"actions", "approve", project.newestAction()})["change_count"], Json(299));
    }

    void anUndoThatWouldLoseWorkIsRefused()
    {
        const Project project = Project::withDemoData();
        const QString first = project.proposeTransfer(100);
        project.reply({"actions", "approve", first});
        project.reply({"actions", "approve", project.proposeTransfer(1)});
        const Exit refused = project.run({"actions", "undo", first});
        VERIFY_EXIT(refused, 1);
        VERIFY_CONTAINS(refused.err, "depot=DEP-1, supply=water");
        QCOMPARE(project.water(), Json(799));
    }
};

BELAY_TEST(CliReviewTest)
#include "review_test.moc"
