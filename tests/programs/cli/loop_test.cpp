#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

namespace {

const QStringList proposedApprovedExecuted{"action_proposed", "action_approved", "action_executed"};

/// It knows the products only from what its query returned.
Turn restockingAgent(const SeenRequest& request)
{
    if (request.results.empty())
        return Turn::calls("run_sql", {{"sql", "SELECT ProductID FROM Products WHERE UnitsInStock < ReorderLevel"}});
    const Json found = request.results.front().json();
    QStringList ids;
    for (const Json& row : member(found, "rows"))
        ids << toText(row.at(0));
    if (request.results.size() > 1) {
        const QString status = stringIn(member(request.results.back().json(), "status"));
        return Turn::says(QString("The order for %1 products is %2.").arg(QString::number(ids.size()), status));
    }
    const QString sql =
        "UPDATE Products SET UnitsOnOrder = UnitsOnOrder + 10 WHERE ProductID IN (" + ids.join(',') + ')';
    return Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", sql}}}, {"reason", "Low."}});
}

std::map<Json, Json> productsById(Database& database)
{
    const Json columns = database.rows("SELECT name FROM pragma_table_info('Products')");
    std::map<Json, Json> products;
    for (const Json& row : database.rows("SELECT * FROM Products")) {
        for (std::size_t column = 0; column < columns.size(); ++column)
            products[row[0]][columns[column][0].get<std::string>()] = row[column];
    }
    return products;
}

} // namespace

class LoopTest : public QObject
{
    Q_OBJECT

private slots:
    void northwindIsRestockedExactlyAsPreviewedAndThenUndone()
    {
        const Project project;
        if (!createNorthwind(project.path("shop.db")))
            QSKIP(northwindMissing);
        const QByteArray untouched = readFile(project.path("shop.db"));
        FakeModelServer server;
        server.respondWith(restockingAgent);
        VERIFY_EXIT(project.run({"init", ".", "--data", "shop.db", "--edits"}), 0);
        project.useModel(server);

        const Exit asked = project.run({"ask", "Restock what is below its reorder level."});
        VERIFY_EXIT(asked, 0);
        const QString id = project.newestAction();
        VERIFY_CONTAINS(asked.out, "belay actions approve " + id);
        VERIFY_CONTAINS(asked.out, "Products: update 18 rows");
        VERIFY_CONTAINS(asked.out, QRegularExpression("2 Chang +UnitsOnOrder +40 +→ +50"));
        QVERIFY(readFile(project.path("shop.db")) == untouched);

        Database database(project.path("shop.db"));
        const std::map<Json, Json> original = productsById(database);
        std::map<Json, Json> expected = original;
        const Json changes = project.reply({"actions", "show", id})["changes"];
        QCOMPARE(changes.size(), 18U);
        for (const Json& change : changes) {
            Json& product = expected.at(change["key"]["ProductID"]);
            QCOMPARE(change["before"], product);
            QVERIFY(change["after"] != product);
            product = change["after"];
        }

        const Exit approved = project.run({"actions", "approve", id});
        VERIFY_EXIT(approved, 0);
        VERIFY_CONTAINS(approved.out, "The order for 18 products is executed.");
        QVERIFY(productsById(database) == expected);
        QCOMPARE(project.auditOf(id), proposedApprovedExecuted);

        const Exit undo = project.run({"actions", "undo", id});
        VERIFY_CONTAINS(undo.out, QRegularExpression("2 Chang +UnitsOnOrder +50 +→ +40"));
        QVERIFY(productsById(database) == expected);
        VERIFY_EXIT(project.run({"actions", "approve", project.newestAction()}), 0);
        QVERIFY(productsById(database) == original);
        QCOMPARE(project.auditOf(id).last(), "action_undone");
        VERIFY_EXIT(project.run({"audit", "verify"}), 0);
        QCOMPARE(server.rejections(), QStringList());
    }

    void theDemoDataTakesTheSameWay()
    {
        const Project project = Project::withDemoData();
        Json session = project.reply({"ask", sendWater});
        QCOMPARE(session["status"], Json("running"));
        const QString id = stringIn(session["pending_actions"][0]);
        QCOMPARE(project.water(), Json(900));

        Json executed = project.reply({"actions", "approve", id});
        QCOMPARE(executed["status"], Json("executed"));
        QCOMPARE(executed["changes"].size(), 3U);
        QCOMPARE(project.water(), Json(400));
        QCOMPARE(project.auditOf(id), proposedApprovedExecuted);
        QCOMPARE(project.reply({"sessions", "show", stringIn(session["id"])})["status"], Json("completed"));

        const Exit again = project.run({"actions", "approve", id, "--json"});
        VERIFY_EXIT(again, 1);
        QCOMPARE(again.json()["error"]["code"], Json("conflict"));
        QCOMPARE(project.water(), Json(400));
    }

    void theDemoKeepsItsWorkspaceOnlyForAPendingProposal()
    {
        const Project project;
        const Exit approved = project.run({"demo", "--approve"});
        VERIFY_EXIT(approved, 0);
        VERIFY_CONTAINS(approved.out, "offline model");
        VERIFY_CONTAINS(approved.out, "Executed act_");
        QVERIFY(QDir(project.path()).isEmpty());

        const Exit left = project.run({"demo"});
        VERIFY_EXIT(left, 0);
        const QString command = QRegularExpression("belay (actions approve .*)").match(left.out).captured(1);
        VERIFY_CONTAINS(project.run(command.split(' ')).out, "Executed act_");
    }

    void aRejectionReachesTheAgent()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::calls("propose_action", transferCall(500)), Turn::says("Understood.")});
        project.useModel(server);
        project.reply({"ask", "Help UNIT-1."});
        const Exit rejected = project.run({"actions", "reject", project.newestAction(), "--reason", "Too much"});
        VERIFY_EXIT(rejected, 0);
        VERIFY_CONTAINS(rejected.out, "Understood.");
        VERIFY_CONTAINS(server.lastRequest().results.back().text, "Too much");
        QCOMPARE(project.water(), Json(900));
    }

    void anEditMakesANewProposal()
    {
        const Project project = Project::withDemoData();
        const QString first = project.proposeTransfer(100);
        VERIFY_EXIT(project.run({"actions", "edit", first, "--params", R"({"amount": 901})"}), 1);
        const QString second =
            stringIn(project.reply({"actions", "edit", first, "--params", R"({"amount": 40})"})["id"]);
        VERIFY_CONTAINS(project.run({"actions", "show", first}).out, QRegularExpression("Replaced by +" + second));
        VERIFY_EXIT(project.run({"actions", "approve", first}), 1);
        VERIFY_EXIT(project.run({"actions", "approve", second}), 0);
        QCOMPARE(project.water(), Json(860));
        VERIFY_CONTAINS(project.run({"actions", "resolve", second, "--outcome", "failed"}).err, "unknown");
    }

    void aStaleActionNamesItsReplacement()
    {
        const Project project = Project::withDemoData();
        project.reply({"ask", sendWater});
        const QString id = project.newestAction();
        Database(project.path("ops.db")).run("UPDATE stock SET quantity = 700 WHERE quantity = 900");
        const Exit exit = project.run({"actions", "approve", id});
        VERIFY_EXIT(exit, 1);
        VERIFY_CONTAINS(exit.err, id + " is stale");
        VERIFY_CONTAINS(exit.err, project.newestAction() + " replaces it");
        QCOMPARE(project.water(), Json(700));
    }

    void aFollowUpPrintsOnlyItsOwnAnswer()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        const QString longAnswer = QString("All is well. ").repeated(40'000) + "The end.";
        server.script({Turn::says("First answer."), Turn::says(longAnswer)});
        project.useModel(server);
        const QString id = stringIn(project.reply({"ask", "One?"})["id"]);
        const Exit exit = project.run({"ask", "--session", id, "Two?"});
        VERIFY_EXIT(exit, 0);
        QVERIFY(exit.out == "ops\n" + longAnswer + '\n');
        QCOMPARE(server.lastRequest().userTexts, QStringList({"One?", "Two?"}));
        VERIFY_CONTAINS(project.run({"sessions", "show", id}).out, QRegularExpression(R"((?s)One\?.*First.*Two\?)"));
    }

    void sessionsArePausedResumedAndStopped()
    {
        const Project project = Project::withDemoData();
        QCOMPARE(project.reply({"sessions", "start"})["status"], Json("idle"));
        const QString id = stringIn(project.reply({"sessions", "start", sendWater})["id"]);
        QCOMPARE(project.reply({"sessions", "pause", id})["status"], Json("paused"));
        const Exit held = project.run({"actions", "approve", project.newestAction()});
        VERIFY_EXIT(held, 1);
        VERIFY_CONTAINS(held.err, "belay sessions resume " + id);
        QCOMPARE(project.water(), Json(900));
        QCOMPARE(project.reply({"sessions", "resume", id})["status"], Json("completed"));
        QCOMPARE(project.water(), Json(400));

        project.reply({"ask", "--session", id, "Send 5 water from DEP-1 to UNIT-2"});
        VERIFY_CONTAINS(project.run({"sessions", "stop", id}).out, id + " is stopped.");
        QCOMPARE(project.statusOf(project.newestAction()), "withdrawn");
        QCOMPARE(project.reply({"sessions", "list"})["sessions"].size(), 2U);
    }

    void otherCommandsWakeNoAgent()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says("Thinking").held(), Turn::says("Back again.")});
        project.useModel(server);
        {
            const Program killed({"ask", "Hello"}, project.options());
            QVERIFY(waitUntil([&server] { return server.requestCount() == 1; }));
        }
        const QString id = stringIn(project.reply({"sessions", "list"})["sessions"][0]["id"]);
        project.reply({"actions", "approve", project.proposeTransfer(1)});
        QCOMPARE(server.requestCount(), 1);
        VERIFY_CONTAINS(project.run({"sessions", "resume", id}).out, "Back again.");
    }
};

BELAY_TEST(LoopTest)
#include "loop_test.moc"
