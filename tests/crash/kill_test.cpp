#include "tests/support/program.h"
#include "tests/support/rig/rig.h"

#include <csignal>

using namespace belay;
using namespace belay::test;

class KillTest : public QObject
{
    Q_OBJECT

    static void killNow(Program& program)
    {
        program.sendSignal(SIGKILL);
        program.waitForExit();
    }

    /// Locks steer the real program to the moment after the shop's commit and before Belay's own.
    static bool killBetweenTheCommits(Rig& rig, const ActionId& id)
    {
        Database store(rig.storePath());
        rig.shop().run("BEGIN IMMEDIATE");
        Program approving({"actions", "approve", id.text, "-w", rig.folder()});
        const auto isExecuting = [&store] { return store.value("SELECT status FROM actions") == Json("executing"); };
        if (!waitUntil(isExecuting))
            return false;
        store.run("BEGIN IMMEDIATE");
        rig.shop().run("COMMIT");
        if (!waitUntil([&rig] { return rig.quantityOf("bolts") == 8; }))
            return false;
        killNow(approving);
        store.run("ROLLBACK");
        return isExecuting();
    }

private slots:
    void pendingCardsSurvive()
    {
        Rig rig;
        rig.model().script({Turn::calls("propose_action", taking("bolts", 1))
                                .andCalls("propose_action", taking("nuts", 2))
                                .andCalls("propose_action", taking("screws", 3)),
                            Turn::says("All three.")});
        Program asking({"ask", "Take some.", "-w", rig.folder()}, {.terminal = true});
        QVERIFY(asking.waitFor("Enough in stock"));
        Json before;
        QVERIFY(waitUntil([&] {
            before = runBelay({"actions", "list", "--json", "-w", rig.folder()}).json();
            return before["actions"].size() == 3;
        }));
        killNow(asking);

        QCOMPARE(runBelay({"actions", "list", "--json", "-w", rig.folder()}).json(), before);
        QCOMPARE(rig.model().requestCount(), 1);
        Exit last;
        for (const Json& action : before["actions"]) {
            last = runBelay({"actions", "approve", stringIn(action["id"]), "-w", rig.folder()});
            VERIFY_EXIT(last, 0);
        }
        VERIFY_CONTAINS(last.out, "All three.");
        QCOMPARE(rig.shop().rows("SELECT quantity FROM stock ORDER BY item"), json("[[9], [98], [7]]"));
    }

    void aKillBetweenTheCommitsGivesOneChangeAndOneExecution()
    {
        Rig rig;
        rig.start();
        const ActionId id = rig.propose("bolts", 2).id;
        rig.stop();
        QVERIFY(killBetweenTheCommits(rig, id));

        rig.start();
        QVERIFY(waitUntil([&] { return rig.get(GetAction{id}).status == ActionStatus::Executed; }));
        QCOMPARE(rig.quantityOf("bolts"), 8);
        QCOMPARE(rig.trail(id), QStringList({"proposed", "approved", "executed"}));
        QCOMPARE(rig.get(ListChanges{id, ChangeSet::Written}).items.at(0).after["quantity"], Json(8));
        QVERIFY(rig.get(VerifyAudit{}).ok);
    }

    void approvingAgainFinishesAnInterruptedAction()
    {
        Rig rig;
        rig.start();
        const ActionId id = rig.propose("bolts", 2).id;
        rig.stop();
        QVERIFY(killBetweenTheCommits(rig, id));

        VERIFY_EXIT(runBelay({"actions", "approve", id.text, "-w", rig.folder()}), 0);
        VERIFY_EXIT(runBelay({"actions", "approve", id.text, "-w", rig.folder()}), 1);
        QCOMPARE(rig.quantityOf("bolts"), 8);
    }

    void withoutReceiptsTheOutcomeIsUnknownAndNothingIsSentAgain()
    {
        Rig rig;
        rig.configure({{"sources", {{"shop", {{"receipts", false}}}}}});
        rig.start();
        const ActionId id = rig.propose("bolts", 2).id;
        rig.stop();
        QVERIFY(killBetweenTheCommits(rig, id));

        rig.start();
        QCOMPARE(rig.get(GetAction{id}).status, ActionStatus::Unknown);
        VERIFY_ERROR(rig.send(ApproveAction{id}), ErrorCode::Conflict, "unknown");
        QCOMPARE(must(rig.send(ResolveAction{id, ActionStatus::Executed, "I counted."})).status,
                 ActionStatus::Executed);
        QCOMPARE(rig.trail(id), QStringList({"proposed", "approved", "unknown", "resolved"}));
        QCOMPARE(rig.quantityOf("bolts"), 8);
    }
};

BELAY_TEST(KillTest)
#include "kill_test.moc"
