#include "app/engine/rules/invariants.h"

#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class InvariantsTest : public QObject
{
    Q_OBJECT

    /// A card's life. Each stage's change is the rules' own, which passes, and a test then spoils it.
    enum Stage { Proposing, Approving, Minting, Beginning, Ending, Afterwards };
    using Spoil = std::function<void(ActionRecord& record, std::vector<Event>& events)>;

    static Result<> checkSpoilt(Stage stage, const Spoil& spoil)
    {
        World world;
        ActionId id;
        State before;
        for (int step = Proposing; step <= stage; ++step) {
            before = world.state();
            world.log.events.clear();
            if (step == Proposing) {
                id = world.proposed();
                continue;
            }
            const std::array<Input, 5> inputs{CommandInput{{"ada", Role::Admin}, ApproveAction{id}},
                                              TokenMinted{id, "secret"}, TokenPresented{id, "secret"},
                                              ExecutionEnded{id, execution::Written{}}, ActionReviewed{id}};
            must(world.apply(inputs.at(step - 1)));
        }
        must(checkInvariants(before, world.log));
        spoil(world.log.records.actions.at(id), world.log.events);
        return checkInvariants(before, world.log);
    }

    static void expect(Stage stage, const char* breach, const Spoil& spoil)
    {
        VERIFY_ERROR(checkSpoilt(stage, spoil), ErrorCode::Internal, breach);
    }

    static Spoil setStatus(ActionStatus status, std::optional<EventType> said = {})
    {
        return [=](ActionRecord& record, std::vector<Event>& events) {
            record.action.status = status;
            record.token.reset();
            if (said)
                events.push_back({.type = *said, .actionId = record.action.id});
        };
    }

private slots:
    void whatRunsIsWhatWasApproved()
    {
        expect(Beginning, "differ from the card", [](auto& record, auto&) { record.action.params["quantity"] = 0; });
        expect(Minting, "differ from the card", [](auto& record, auto&) { record.action.digest = "other"; });
        expect(Approving, "its own digest", [](auto&, auto& events) { events.back().details["digest"] = "other"; });
        expect(Approving, "exactly one approval", [](auto&, auto& events) { events.clear(); });
        expect(Minting, "exactly one approval", setStatus(ActionStatus::Approved, EventType::ActionApproved));
        expect(Proposing, "begin without an approval", setStatus(ActionStatus::Executing));
        expect(Beginning, "begin without an approval", [](auto& record, auto&) { record.action.decisions.clear(); });
        expect(Minting, "without having begun", setStatus(ActionStatus::Executed, EventType::ActionExecuted));
    }

    void aTokenIsSpentOnce()
    {
        expect(Minting, "its token", setStatus(ActionStatus::Executing));
        expect(Beginning, "its token", [](auto& record, auto&) { record.token = ExecutionToken{"kept"}; });
    }

    void anActionBeginsAndEndsOnce()
    {
        expect(Proposing, "proposed exactly once", [](auto&, auto& events) { events.clear(); });
        expect(Minting, "proposed exactly once", setStatus(ActionStatus::Proposed));
        expect(Ending, "end exactly once", [](auto&, auto& events) { events.clear(); });
        expect(Ending, "end exactly once", setStatus(ActionStatus::Executed, EventType::ActionExecuted));
        expect(Afterwards, "end exactly once", setStatus(ActionStatus::Approved));
        expect(Afterwards, "end exactly once", setStatus(ActionStatus::Failed, EventType::ActionFailed));
    }
};

BELAY_TEST(InvariantsTest)
#include "invariants_test.moc"
