#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class ReplacementTest : public QObject
{
    Q_OBJECT

    World world;

    ActionId propose(const QString& whyIrreversible, bool isBelays = true)
    {
        Proposal proposal = World::proposal();
        proposal.reversible = isBelays;
        proposal.preview.whyIrreversible = whyIrreversible;
        return std::get<ActionId>(must(world.apply(CommandInput{{"ada", Role::Admin}, ProposeAction{}, proposal})));
    }

    /// Returns the replacement, if there is one.
    ActionId run(const ApproveAction& approval, const Execution& execution)
    {
        must(world.command(approval));
        must(world.apply(TokenMinted{approval.id, "secret"}));
        must(world.apply(TokenPresented{approval.id, "secret"}));
        must(world.apply(ExecutionEnded{approval.id, execution}));
        return world.action(approval.id).replacedBy;
    }

    static execution::Stale stale(const QString& whyIrreversible = {}, const QStringList& changedByOthers = {})
    {
        return {"Row 1 of stock: note is now b, not a.",
                Preview{.changes = World::proposal().preview.changes, .whyIrreversible = whyIrreversible},
                changedByOthers};
    }

private slots:
    void init() { world = {}; }

    void aCardThatCannotBeUndoneSaysWhyAndItsUndoIsRefusedForThat()
    {
        const ActionId id = propose("A trigger hashes users.pin on every write.");
        QVERIFY(!world.action(id).reversible);
        run({id}, execution::Written{World::proposal().preview.changes});
        VERIFY_ERROR(world.command(UndoAction{id}), ErrorCode::Conflict, "A trigger hashes users.pin");
    }

    void aReplacementTakesItsOwnPreviewsWordOnUndoing()
    {
        const ActionId second = run({propose("First reason.")}, stale());
        QVERIFY(world.action(second).reversible);
        QCOMPARE(world.action(second).whyIrreversible, QString());
        const ActionId third = run({second}, stale("Second reason."));
        QVERIFY(!world.action(third).reversible);
        QCOMPARE(world.action(third).whyIrreversible, "Second reason.");
    }

    void aServicesChangeStaysIrreversible()
    {
        const ActionId ofService = run({propose({}, false)}, stale());
        QVERIFY(!world.action(ofService).reversible);
        VERIFY_CONTAINS(world.action(ofService).whyIrreversible, "Its service");
    }

    void aReplacementSaysWhatChangedAndKeepsWhatWasIgnored()
    {
        const ActionId first = propose({});
        VERIFY_ERROR(world.command(ApproveAction{.id = first, .ignore = Ignoring::Card}), ErrorCode::Invalid,
                     "no columns");
        const ActionId second = run({first}, stale({}, {"stock.note"}));
        VERIFY_CONTAINS(world.action(second).remarks.join(' '), "note is now b, not a");
        QCOMPARE(world.action(second).changedByOthers, QStringList{"stock.note"});
        QCOMPARE(world.action(second).ignored, QStringList());
        VERIFY_ERROR(world.command(ApproveAction{.id = second, .ignore = Ignoring::Always}, Role::Operator),
                     ErrorCode::Forbidden, "every card");

        const ActionId third = run({.id = second, .ignore = Ignoring::Card}, stale({}, {"stock.views"}));
        QCOMPARE(world.action(third).ignored, QStringList{"stock.note"});
        must(world.command(ApproveAction{.id = third, .ignore = Ignoring::Card}, Role::Operator));
        QCOMPARE(world.action(third).ignored, QStringList({"stock.note", "stock.views"}));
        QCOMPARE(std::ranges::count(world.log.events, EventType::ColumnsIgnored, &Event::type), 2);
    }
};

BELAY_TEST(ReplacementTest)
#include "replacement_test.moc"
