#include "tests/programs/cli/project.h"
#include "tests/support/rig/stored_cards.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto question = "eave it for later? ";

} // namespace

#define VERIFY_SHOWS(program, text) QVERIFY2((program).waitFor(text), qPrintable((program).output().right(3000)))

class TerminalTest : public QObject
{
    Q_OBJECT

private slots:
    void theCardIsShownAndApproved()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::calls("run_sql", {{"sql", "SELECT * FROM depots"}}),
                       Turn::calls("propose_action", transferCall(500)), Turn::says("It is on its way.")});
        project.useModel(server);
        Program belay({"ask", "Help UNIT-1."}, project.options(true));
        VERIFY_SHOWS(belay, question);
        for (const char* part :
             {"run_sql +4 rows", "quantity +900 +→ +400", "sent_at +set when run", "✓ Depot has enough stock",
              "Can be undone", "exactly once", "> UNIT-1 runs out on Friday"})
            VERIFY_CONTAINS(belay.output(), QRegularExpression(part));

        for (const char* noDecision : {"\n", "y\n", "all\n"}) {
            belay.type(noDecision);
            VERIFY_SHOWS(belay, question);
        }
        QCOMPARE(project.water(), Json(900));
        belay.type("a\n");
        VERIFY_SHOWS(belay, "Executed act_");
        VERIFY_SHOWS(belay, "It is on its way.");
        VERIFY_EXIT(belay.waitForExit(), 0);
        QCOMPARE(project.water(), Json(400));
    }

    void aDeletionTakesTheWholeWord()
    {
        const Project project =
            Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        FakeModelServer server;
        server.script({Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", "DELETE FROM t"}}}}),
                       Turn::says("Gone.")});
        project.useModel(server);
        Program belay({"ask", "Tidy up."}, project.options(true));
        VERIFY_SHOWS(belay, question);
        VERIFY_CONTAINS(belay.output(), "Reaches every row of t");
        VERIFY_CONTAINS(belay.output(), "Delete 2 rows");
        belay.type("a\n");
        VERIFY_SHOWS(belay, question);
        QCOMPARE(project.statusOf(project.newestAction()), "proposed");
        belay.type("approve\n");
        VERIFY_SHOWS(belay, "Executed act_");
        VERIFY_EXIT(belay.waitForExit(), 0);
    }

    void textStreamsAndTypeAheadDecidesNothing()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says("Let me see.").andCalls("propose_action", transferCall(500)).held()});
        project.useModel(server);
        Program belay({"ask", "Help."}, project.options(true));
        VERIFY_SHOWS(belay, "Let me see.");
        belay.type("approve\napprove\n");
        VERIFY_SHOWS(belay, "approve\napprove\n");
        server.release();
        VERIFY_SHOWS(belay, question);
        belay.type("l\n");
        const Exit exit = belay.waitForExit();
        VERIFY_EXIT(exit, 0);
        QCOMPARE(exit.out.count("Let me see."), 1);
        VERIFY_CONTAINS(exit.out, "belay actions approve " + project.newestAction());
        QCOMPARE(project.water(), Json(900));
    }

    void oneCardIsEditedAndTheNextRejected()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::calls("propose_action", transferCall(100)).andCalls("propose_action", transferCall(7)),
                       Turn::says("Noted.")});
        project.useModel(server);
        Program belay({"ask", "Help."}, project.options(true));
        VERIFY_SHOWS(belay, question);
        belay.type("e\n5000\n\n\n\n");
        VERIFY_SHOWS(belay, "Depot has enough stock");
        VERIFY_SHOWS(belay, question);
        belay.type("e\n40\n\n\n\n");
        VERIFY_SHOWS(belay, "amount = 40");
        VERIFY_SHOWS(belay, question);
        belay.type("approve\n");
        VERIFY_SHOWS(belay, "amount = 7");
        VERIFY_SHOWS(belay, question);
        belay.type("r\nOne is enough\n");
        VERIFY_EXIT(belay.waitForExit(), 0);
        QCOMPARE(project.water(), Json(860));
        VERIFY_CONTAINS(server.lastRequest().results.back().text, "One is enough");
    }

    void aStaleCardIsFollowedByAFreshOne()
    {
        const Project project = Project::withDemoData();
        Program belay({"ask", sendWater}, project.options(true));
        VERIFY_SHOWS(belay, question);
        Database(project.path("ops.db")).run("UPDATE stock SET quantity = 700 WHERE quantity = 900");
        belay.type("a\n");
        VERIFY_SHOWS(belay, "is stale");
        VERIFY_SHOWS(belay, "700");
        VERIFY_SHOWS(belay, "The data changed after the card that this one replaces.");
        VERIFY_SHOWS(belay, question);
        belay.type("\x04");
        VERIFY_EXIT(belay.waitForExit(), 0);
        QCOMPARE(project.water(), Json(700));
    }

    void aCardSaysWhyItCannotBeUndoneAndOffersToIgnoreBusyColumns()
    {
        const Project project = Project::withDemoData();
        const QString id = project.proposeTransfer(5);
        VERIFY_CONTAINS(project.run({"actions", "approve", id, "--ignore", "card"}).err, "no columns to ignore");
        amendCard(project.path(), {id}, json(R"({"changed_by_others": ["stock.note"], "reversible": false,
            "why_irreversible": "A trigger hashes stock.pin."})"));
        const QString card = project.run({"actions", "show", id}).out;
        VERIFY_CONTAINS(card, "Cannot be undone. A trigger hashes stock.pin.");
        VERIFY_CONTAINS(card, "--ignore card");
        QCOMPARE(project.reply({"actions", "approve", id, "--ignore", "card"})["ignored"], json(R"(["stock.note"])"));
        VERIFY_CONTAINS(project.run({"actions", "undo", id}).err, "A trigger hashes stock.pin.");
    }

    void aCardThatExpiresStopsAsking()
    {
        const Project project = Project::withDemoData();
        project.configure({{"limits", {{"proposal_hours", 0.0003}}}});
        Program belay({"ask", sendWater}, project.options(true));
        VERIFY_CONTAINS(belay.waitForExit().out, "expired");
        QCOMPARE(project.statusOf(project.newestAction()), "expired");
    }

    void aLongCardShowsEveryKindAndOffersTheRest()
    {
        const Project project = Project::withData(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, n); CREATE TABLE log (id INTEGER PRIMARY KEY, what);"
            "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 1200) INSERT INTO t SELECT i, 0 FROM "
            "c;"
            "CREATE TRIGGER note AFTER UPDATE ON t WHEN new.id = 1200 BEGIN INSERT INTO log (what) VALUES ('last'); "
            "END");
        FakeModelServer server;
        server.script(
            {Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", "UPDATE t SET n = -id"}}}})});
        project.useModel(server);
        Program belay({"ask", "Go."}, project.options(true));
        VERIFY_SHOWS(belay, "[v]iew all");
        VERIFY_CONTAINS(belay.output(), "and 1,170 more rows");
        VERIFY_CONTAINS(belay.output(), "log: insert 1 row, by a trigger");
        belay.type("v\n");
        VERIFY_SHOWS(belay, "-1200");
    }

    void controlCPausesTheSessionAndSaysHowToGoOn()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says("Thinking").held(), Turn::says("Back again.")});
        project.useModel(server);
        Program belay({"ask", "Hello"}, project.options(true));
        VERIFY_SHOWS(belay, "Thinking");
        belay.type("\x03");
        const Exit exit = belay.waitForExit();
        VERIFY_EXIT(exit, 1);
        QCOMPARE(project.reply({"sessions", "list"})["sessions"][0]["status"], Json("paused"));
        const QString command = QRegularExpression("belay (sessions resume .*)").match(exit.out).captured(1);
        VERIFY_CONTAINS(project.run(command.split(' ')).out, "Back again.");
    }

    void controlCAtACardLeavesItPending()
    {
        const Project project = Project::withDemoData();
        Program belay({"ask", sendWater}, project.options(true));
        VERIFY_SHOWS(belay, question);
        belay.type("\x03");
        const Exit exit = belay.waitForExit();
        VERIFY_EXIT(exit, 1);
        VERIFY_CONTAINS(exit.out, project.newestAction() + " still waits");
        VERIFY_EXIT(project.run({"actions", "approve", project.newestAction()}), 0);
    }

    void aSlowModelShowsProgress()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says("").held()});
        project.useModel(server);
        Program belay({"ask", "Hello"}, project.options(true));
        VERIFY_SHOWS(belay, "Waiting for fake/model…");
    }

    void theDemoAsksAndTidiesUp()
    {
        const Project project;
        Program belay({"demo"}, project.options(true));
        VERIFY_SHOWS(belay, "offline model");
        VERIFY_SHOWS(belay, question);
        belay.type("a\n");
        VERIFY_SHOWS(belay, "Executed act_");
        VERIFY_EXIT(belay.waitForExit(), 0);
        QVERIFY(QDir(project.path()).isEmpty());
    }

    void noTextDrivesTheTerminal()
    {
        const QString nasty = "x\x1b]0;title\a\u009b2J\u202e\r\n└ forged";
        const Project project =
            Project::withData("CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, '')");
        const Json params = {{"sql", "UPDATE t SET v = '" + nasty + "'"}};
        FakeModelServer server;
        server.script({Turn::says(nasty).andCalls(nasty).andCalls(
            "propose_action", {{"action", "edit_rows"}, {"params", params}, {"reason", nasty}})});
        project.useModel(server);
        Program belay({"ask", nasty}, project.options(true));
        VERIFY_SHOWS(belay, question);
        belay.type("l\n");
        QString screen = belay.waitForExit().out;
        const QString session = stringIn(project.reply({"sessions", "list"})["sessions"][0]["id"]);
        const auto show = [&](const QStringList& words) { screen += runBelay(words, project.options(true)).out; };
        for (const QString& words : QStringList{"sessions list", "sessions show " + session, "audit list",
                                                "audit export", "actions list --json"})
            show(words.split(' '));
        QVERIFY(!screen.contains("\n└ forged"));
        // A cell and an error keep their line breaks.
        show({"audit", "export", "--format", "csv"});
        show({"actions", "show", nasty});

        QVERIFY(screen.contains("x⟨U+001B⟩]0;title⟨U+0007⟩⟨U+009B⟩2J⟨U+202E⟩"));
        QVERIFY(!screen.remove("\x1b[K").contains(QRegularExpression(R"([\x1b\a\x{9b}\x{202e}])")));
        QCOMPARE(runBelay({"actions", "list", "--json"}, project.options(true)).json(),
                 project.reply({"actions", "list"}));
    }

    void colourIsOnlyForTerminalsThatWantIt()
    {
        QVERIFY(runBelay({"--help"}, {.terminal = true}).out.contains("\x1b[1m"));
        QVERIFY(!runBelay({"--help"}).out.contains('\x1b'));
        QVERIFY(!runBelay({"--help"}, {.environment = {{"NO_COLOR", "1"}}, .terminal = true}).out.contains('\x1b'));
        QVERIFY(!runBelay({"--help"}, {.environment = {{"TERM", "dumb"}}, .terminal = true}).out.contains('\x1b'));
    }

    void anAnswerIsBrokenBetweenWords()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says("**" + QString("seventeen ").repeated(12) + "end**")});
        project.useModel(server);
        VERIFY_CONTAINS(runBelay({"ask", "Hello"}, project.options(true)).out, " seventeen\n  seventeen end\n");
    }

    void anAnswersTableIsLinedUp()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::says(
            "**Stock \\*** of `a**b**`, 2 * 3:\n| city | n |\n|---|--:|\n| 東京都 | 5 |\n| a\\|b | 120 |")});
        project.useModel(server);
        VERIFY_CONTAINS(runBelay({"ask", "Hello"}, project.options(true)).out,
                        "  Stock * of a**b**, 2 * 3:\n  city      n\n  東京都    5\n  a|b     120\n");
    }
};

BELAY_TEST(TerminalTest)
#include "terminal_test.moc"
