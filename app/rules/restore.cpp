#include "app/rules/restore.h"

#include "app/rules/admin.h"
#include "app/rules/control.h"
#include "app/rules/duplicates.h"
#include "app/rules/execution.h"
#include "app/rules/outcomes.h"
#include "models/domain/codec.h"

namespace belay::rules {
namespace {

void pauseEverything(Draft& draft)
{
    for (const SessionId& id : draft.records().sessionIds()) {
        const Session& session = *draft.find(id);
        if (!isActive(session))
            continue;
        // A guest's own memory has not gone back.
        for (const AgentId& agent : session.guest ? std::vector<AgentId>() : agentsOf(session))
            draft.edit(agent).rewound = true;
        pauseBecause(draft, id,
                     "The store was taken back to an earlier copy, so this session may repeat what it has done. "
                     "Look at what ran since, then resume or stop it.");
    }
    controlLoneActions(draft, Control::Pause);
}

ActionRecord& addForgotten(Draft& draft, const Sequel& sequel)
{
    ActionRecord& record = draft.records().actions[sequel.action.id] = {.action = sequel.action};
    record.action.number = draft.context().nextNumber();
    // Its session is not in this store, so nothing could erase the reason.
    record.action.reason.clear();
    record.action.undoneBy = {};
    record.likeness = likenessOf(sequel.action, sequel.written.value_or(RowChanges()));
    return record;
}

void recordRun(Draft& draft, const Sequel& sequel)
{
    const ActionId& id = sequel.action.id;
    const ActionRecord* known = draft.find(id);
    if (known && known->action.status == ActionStatus::Executed)
        return;
    ActionRecord& record = known ? draft.edit(id) : addForgotten(draft, sequel);
    Action& action = record.action;
    if (action.status == ActionStatus::Unknown)
        draft.records().doubts[{record.effect, id}] = false;
    if (!isOpen(action.status))
        record.agentId = {};
    if (!sequel.action.decidedBy.isEmpty() || !isOpen(action.status)) {
        action.decidedBy = sequel.action.decidedBy;
        action.decidedAt = sequel.action.decidedAt;
    }
    action.reversible = action.reversible && sequel.written;
    action.status = ActionStatus::Executing;
    record.recovered = true;

    std::vector<Event>& events = draft.change().events;
    const qsizetype earlier = std::ssize(events);
    const Execution outcome = sequel.written
        ? Execution(execution::Written{*sequel.written})
        : execution::Answered{"It ran, but its result was lost when Belay's store was restored.", action.summary};
    std::ignore = handle(draft, ExecutionEnded{id, outcome});
    action.note = "It ran after the moment to which the store was restored.";
    Event& executed =
        *std::ranges::find(events.begin() + earlier, events.end(), EventType::ActionExecuted, &Event::type);
    executed.time = sequel.time;
    executed.details["recovered"] = true;
    executed.details["approved_at"] = encode(action.decidedAt);
}

void settleCard(Draft& draft, const Sequel& sequel)
{
    const Action& later = sequel.action;
    const ActionRecord* known = draft.find(later.id);
    if (later.status == ActionStatus::Executed)
        return recordRun(draft, sequel);
    if (!known || !isOpen(known->action.status))
        return;
    if (later.status == ActionStatus::Executing || later.status == ActionStatus::Unknown || later.handedOver) {
        if (later.guarantee == Guarantee::AtMostOnce)
            markUnknown(draft, draft.edit(later.id), "It was sent after the backup was taken.");
    } else if (!isOpen(later.status)) {
        const QString by = later.status == ActionStatus::Rejected ? " by " + later.decidedBy : QString();
        withdraw(draft, draft.edit(later.id),
                 QString("After the backup was taken it ended as %1%2. %3")
                     .arg(nameOf(later.status), by, later.note)
                     .trimmed());
    }
}

/// No receipt can say whether these have run.
void doubtCardsWithoutReceipts(Draft& draft)
{
    for (const ActionId& id : draft.records().actionIds()) {
        const ActionRecord& record = *draft.find(id);
        const Action& action = record.action;
        if (action.guarantee == Guarantee::ExactlyOnce || record.harmless || action.handedOver)
            continue;
        const QString remark = "The store was restored from a copy in which this was open. It may have run since.";
        if (action.status == ActionStatus::Approved)
            markUnknown(draft, draft.edit(id), "It was approved in the copy from which the store was restored.");
        else if (action.status == ActionStatus::Proposed && !action.remarks.contains(remark))
            draft.edit(id).action.remarks.prepend(remark);
    }
}

void revokeAgain(Draft& draft, const StoreChecked& input)
{
    for (const QString& name : input.revokedTokens)
        std::ignore = handle(draft, RevokeToken{name});
    for (const Rule* rule : draft.records().allRules()) {
        if (rule->decision != Verdict::Allow || !input.revokedRules.contains(rule->name))
            continue;
        draft.log(EventType::RuleRevoked, Severity::Attention, rule->name + ": " + describeRule(*rule)).details =
            encode(*rule);
        draft.records().rules[QString(rule->name)] = std::nullopt;
    }
}

} // namespace

Result<> handle(Draft& draft, const StoreChecked& input)
{
    if (!input.showsRestore())
        return Done{};

    draft
        .log(EventType::StoreRestored, Severity::Danger,
             input.isBackup ? "from a backup; everything is paused"
                            : "it is older than what has happened; everything is paused")
        .details = {{"unchecked_sources", encode(input.unchecked)}};
    pauseEverything(draft);
    for (const Sequel& sequel : input.sequels)
        settleCard(draft, sequel);
    if (input.atStart)
        doubtCardsWithoutReceipts(draft);
    revokeAgain(draft, input);
    return Done{};
}

} // namespace belay::rules
