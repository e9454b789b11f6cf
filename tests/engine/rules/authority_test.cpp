#include "models/base/codec.h"
#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class AuthorityTest : public QObject
{
    Q_OBJECT

private slots:
    void onlyOperatorsDecide()
    {
        for (const Role role : {Role::Viewer, Role::Agent}) {
            World world;
            const ActionId id = world.proposed();
            for (const Command& command :
                 std::vector<Command>{ApproveAction{id}, RejectAction{id}, EditAction{id}, StartSession{}})
                VERIFY_ERROR(world.command(command, role), ErrorCode::Forbidden, nameOf(role));
            QCOMPARE(world.action(id).status, ActionStatus::Proposed);
        }
    }

    void thereIsNoTokenWithoutAnApproval()
    {
        World world;
        const ActionId id = world.proposed();
        QVERIFY(!nextStep(world.state(), *world.state().find(id)));
        VERIFY_ERROR(world.apply(TokenMinted{id, "secret"}), ErrorCode::Conflict, "not due");
        VERIFY_ERROR(world.apply(TokenPresented{id, "secret"}), ErrorCode::Unauthorized, "wrong");
        VERIFY_OK(world.apply(ExecutionEnded{id, execution::Written{}}));
        QCOMPARE(world.action(id).status, ActionStatus::Proposed);
    }

    void aTokenWorksOnceForItsOwnActionAndIsNeverStored()
    {
        World world;
        const ActionId id = world.proposed();
        const ActionId other = std::get<ActionId>(
            must(world.apply(CommandInput{{"bo", Role::Admin}, ProposeAction{}, World::proposal()})));
        VERIFY_OK(world.command(ApproveAction{id}));
        VERIFY_OK(world.command(ApproveAction{other}));
        VERIFY_OK(world.apply(TokenMinted{id, "first secret"}));
        VERIFY_OK(world.apply(TokenMinted{other, "second secret"}));
        QVERIFY(!toText(encode(*world.state().find(id))).contains("secret"));

        VERIFY_ERROR(world.apply(TokenPresented{other, "first secret"}), ErrorCode::Unauthorized, "wrong");
        VERIFY_OK(world.apply(TokenPresented{id, "first secret"}));
        QCOMPARE(world.action(id).status, ActionStatus::Executing);
        VERIFY_ERROR(world.apply(TokenPresented{id, "first secret"}), ErrorCode::Unauthorized, "used");
    }

    void aTokenIsShortLivedButTheApprovalIsNot()
    {
        World world;
        const ActionId id = world.proposed();
        VERIFY_OK(world.command(ApproveAction{id}));
        VERIFY_OK(world.apply(TokenMinted{id, "old"}));
        world.now += 5min;
        VERIFY_ERROR(world.apply(TokenPresented{id, "old"}), ErrorCode::Unauthorized, "expired");
        VERIFY_OK(world.apply(TokenMinted{id, "new"}));
        VERIFY_ERROR(world.apply(TokenPresented{id, "old"}), ErrorCode::Unauthorized, "wrong");
        VERIFY_OK(world.apply(TokenPresented{id, "new"}));
    }

    void anActionThatMayHaveRunCannotBeCalledOff()
    {
        World world;
        const ActionId id = world.proposed();
        VERIFY_OK(world.command(ApproveAction{id}));
        VERIFY_OK(world.apply(TokenMinted{id, "secret"}));
        VERIFY_OK(world.apply(TokenPresented{id, "secret"}));
        VERIFY_OK(world.apply(ExecutionInterrupted{id}));
        world.now += 48h;
        VERIFY_OK(world.apply(ExecutionEnded{id, execution::Unavailable{"It is locked."}}));
        QCOMPARE(world.action(id).status, ActionStatus::Executing);
        VERIFY_ERROR(world.command(RejectAction{id}), ErrorCode::Conflict, "executing");
    }

    void namesCannotPoseAsOthers()
    {
        World world;
        for (const char* name : {"belay", "Owner", "", "../ops", "ada\n", "a\u200Bb"})
            VERIFY_ERROR(world.command(AddToken{name, Role::Viewer, QString(64, 'a')}), ErrorCode::Invalid, "name");
    }
};

BELAY_TEST(AuthorityTest)
#include "authority_test.moc"
