#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

class UndoActionTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    Action taken(int amount) { return rig->approve(rig->propose("bolts", amount).id); }
    Action undo(const Action& action) { return must(rig->send(UndoAction{action.id, "A mistake."})); }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void anUndoIsAProposalLikeAnyOther()
    {
        const Action original = taken(4);
        const Action proposal = undo(original);
        QCOMPARE(proposal.status, ActionStatus::Proposed);
        QCOMPARE(proposal.undoes, original.id);
        QCOMPARE(proposal.reason, "A mistake.");
        QCOMPARE(rig->get(ListChanges{proposal.id}).items.at(0).after["quantity"], Json(10));
        QCOMPARE(rig->quantityOf("bolts"), 6);
        VERIFY_ERROR(rig->send(EditAction{proposal.id, {{"amount", 1}}}), ErrorCode::Invalid, "undo");

        rig->configure({{"actions", nullptr}});
        rig->start();
        QCOMPARE(rig->approve(proposal.id).status, ActionStatus::Executed);
        QCOMPARE(rig->quantityOf("bolts"), 10);
        QCOMPARE(rig->get(GetAction{original.id}).undoneBy, proposal.id);
        QCOMPARE(rig->trail(original.id), QStringList({"proposed", "approved", "executed", "undone"}));
        QCOMPARE(rig->trail(proposal.id), QStringList({"proposed", "approved", "executed"}));
        QVERIFY(rig->get(VerifyAudit{}).ok);

        QCOMPARE(rig->approve(undo(proposal).id).status, ActionStatus::Executed);
        QCOMPARE(rig->quantityOf("bolts"), 6);
    }

    void anActionIsUndoneAtMostOnce()
    {
        rig->shop().run("CREATE TABLE notes (text); INSERT INTO notes VALUES ('no key')");
        const Action pending = must(rig->send(ProposeAction{"edit_rows", {{"sql", "DELETE FROM notes"}}}));
        VERIFY_ERROR(rig->send(UndoAction{pending.id}), ErrorCode::Conflict, "is proposed");
        const Action original = rig->approve(pending.id);

        std::vector<Result<Action>> replies;
        for (int count = 0; count < 2; ++count)
            rig->connection().send(UndoAction{original.id}, this,
                                   [&](const Result<Action>& it) { replies.push_back(it); });
        QVERIFY(waitUntil([&replies] { return replies.size() == 2; }));
        VERIFY_OK(replies[0]);
        VERIFY_ERROR(replies[1], ErrorCode::Conflict, "already has an undo, " + replies[0]->id.text);

        VERIFY_OK(rig->send(RejectAction{replies[0]->id}));
        rig->approve(undo(original).id);
        VERIFY_ERROR(rig->send(UndoAction{original.id}), ErrorCode::Conflict, "already been undone");
        QCOMPARE(rig->shop().value("SELECT count(*) FROM notes"), Json(1));
        VERIFY_ERROR(rig->send(UndoAction{{"act_none"}}), ErrorCode::NotFound, "act_none");
    }

    void laterWorkStopsItBeforeOrAfterItsPreview()
    {
        const Action first = taken(1);
        const Action proposal = undo(first);
        const Action second = taken(2);
        const Action stale = rig->approve(proposal.id);
        QCOMPARE(stale.status, ActionStatus::Stale);
        VERIFY_CONTAINS(stale.note, "row bolts of stock has changed since");
        VERIFY_ERROR(rig->send(UndoAction{first.id}), ErrorCode::Conflict, "quantity is now 7, not 9");

        rig->approve(undo(second).id);
        rig->approve(undo(first).id);
        QCOMPARE(rig->quantityOf("bolts"), 10);
    }

    void aFreshProposalIsStillTheUndo()
    {
        const Action original = taken(4);
        const Action proposal = undo(original);
        rig->shop().run("UPDATE stock SET note = 'counted' WHERE item = 'bolts'");
        const Action fresh = rig->approve(rig->approve(proposal.id).replacedBy);
        QCOMPARE(fresh.status, ActionStatus::Executed);
        QCOMPARE(rig->get(GetAction{original.id}).undoneBy, fresh.id);
    }

    void itDoesNotRunOnAnotherDatabase()
    {
        const Action original = taken(4);
        const Action proposal = undo(original);
        rig->shop().run(QString("VACUUM INTO '%1/other.db'").arg(rig->folder()));
        Database(rig->folder() + "/other.db").run("DROP TABLE belay_receipts");
        rig->configure({{"sources", {{"shop", {{"url", "sqlite:other.db"}}}}}});
        VERIFY_ERROR(rig->send(ApproveAction{proposal.id}), ErrorCode::Conflict, "withdrawn");
        VERIFY_ERROR(rig->send(UndoAction{original.id}), ErrorCode::Conflict, "no receipt");
    }

    void onlyAnOperatorMayAskForIt()
    {
        const Action original = taken(4);
        for (const Role role : {Role::Agent, Role::Viewer})
            VERIFY_ERROR(sendTo(*rig->host().connect({"eve", role}), UndoAction{original.id}), ErrorCode::Forbidden,
                         "undo");
    }
};

BELAY_TEST(UndoActionTest)
#include "undo_test.moc"
