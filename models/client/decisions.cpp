#include "models/client/decisions.h"

#include "models/client/replies.h"

namespace belay {
namespace {

struct Round
{
    Connection* connection = nullptr;
    std::vector<ActionId> ids;
    JointDecision decision;
    QPointer<QObject> context;
    std::function<void(std::size_t, const Result<Action>&)> each;
};

void decideFrom(const std::shared_ptr<const Round>& round, std::size_t place)
{
    if (place == round->ids.size() || !round->context)
        return;
    const auto goOn = [round, place](const Result<Action>& outcome) {
        round->each(place, outcome);
        decideFrom(round, place + 1);
    };
    const ActionId& id = round->ids[place];
    if (!round->decision.approves)
        return round->connection->send(RejectAction{id, round->decision.reason}, round->context, goOn);
    round->connection->send(ApproveAction{id}, round->context, [round, goOn](const Result<Action>& approved) {
        if (!approved)
            return goOn(approved);
        awaitOutcome(*round->connection, approved->id, round->context, goOn);
    });
}

} // namespace

void decideTogether(Connection& connection, const std::vector<ActionId>& ids, const JointDecision& decision,
                    QObject* context, const std::function<void(std::size_t, const Result<Action>&)>& each)
{
    decideFrom(std::make_shared<const Round>(Round{&connection, ids, decision, context, each}), 0);
}

bool wentAsMeant(const JointDecision& decision, const Result<Action>& outcome)
{
    if (!outcome)
        return false;
    if (!decision.approves)
        return outcome->status == ActionStatus::Rejected;
    return outcome->status == ActionStatus::Executed || outcome->status == ActionStatus::Proposed
        || outcome->phase == Phase::HandedOver;
}

} // namespace belay
