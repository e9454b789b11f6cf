#include "tests/programs/cli/project.h"

using namespace belay;
using namespace belay::test;

class CliDiscussionTest : public QObject
{
    Q_OBJECT

private slots:
    void theOfflineModelAnswersAndReportsTheOutcome()
    {
        const Project project = Project::withDemoData();
        const QString id = stringIn(project.reply({"ask", sendWater})["pending_actions"][0]);
        VERIFY_EXIT(project.run({"actions", "comment", id, "Looks \x1b[2Jfine."}), 0);
        VERIFY_CONTAINS(project.run({"actions", "comment", id, "Why DEP-1?", "--ask"}).out, "> I am the offline model");

        const QString card = project.run({"actions", "show", id}).out;
        for (const char* part : {"asked \"Send 500 water", "> Why DEP-1?", "answered, not checked", "had read:"})
            VERIFY_CONTAINS(card, part);
        QVERIFY(!card.contains('\x1b'));
        VERIFY_CONTAINS(project.run({"actions", "approve", id, "--note", "Go."}).out, "approved and executed");
        VERIFY_CONTAINS(project.run({"actions", "list", "--search", "fine"}).out, id);
        VERIFY_EXIT(project.run({"actions", "comment", id, "Why?", "--ask"}), 1);
    }

    void aQuestionAtThePromptBringsANewCardAndARejectionOffersTheNote()
    {
        const Project project = Project::withDemoData();
        FakeModelServer server;
        server.script({Turn::calls("remember", {{"text", "Always send 500."}}),
                       Turn::calls("propose_action", transferCall(500))});
        project.useModel(server);
        Program belay({"ask", "Help UNIT-1."}, project.options(true));
        QVERIFY(belay.waitFor("eave it for later? "));
        Json smaller = transferCall(50);
        smaller["replaces"] = project.newestAction();
        server.script({Turn::says("50 will do.").andCalls("propose_action", smaller), Turn::says("Understood.")});
        for (const auto& [typed, shown] :
             {std::pair("ask\n", "Your question: "), std::pair("Why so much?\n", "> 50 will do."),
              std::pair("", "eave it for later? "), std::pair("r\n", "(optional): "), std::pair("\n", "--remove ")}) {
            belay.type(typed);
            QVERIFY2(belay.waitFor(shown), qPrintable(belay.output().right(3000)));
        }
        VERIFY_EXIT(belay.waitForExit(), 0);

        const Json note = project.reply({"actions", "trace", project.newestAction()})["kept"][0];
        const QStringList removal{"agents", "memory", stringIn(note["agent"]), "--remove", toText(note["number"])};
        VERIFY_EXIT(project.run(removal), 0);
        VERIFY_EXIT(project.run(removal), 1);
    }
};

BELAY_TEST(CliDiscussionTest)
#include "discussion_test.moc"
