#include "app/engine/rules/restore.h"

#include "app/engine/rules/admin.h"
#include "app/engine/rules/automations.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/control.h"
#include "app/engine/rules/discussion.h"
#include "app/engine/rules/duplicates.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/slack.h"
#include "app/engine/rules/tokens.h"
#include "models/base/codec.h"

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
    controlAutomations(draft, Control::Pause);
}

bool isInDoubt(const Action& action)
{
    return action.guarantee == Guarantee::AtMostOnce
        && (action.status == ActionStatus::Executing || action.status == ActionStatus::Unknown
            || action.phase == Phase::HandedOver);
}

/// `heir` is the agent that waited for a card that this action has replaced, if there is one.
ActionRecord& addForgotten(Draft& draft, const LaterOutcome& laterOutcome, const AgentId& heir)
{
    ActionRecord& record =
        draft.records().actions[laterOutcome.action.id] = {.action = laterOutcome.action, .agentId = heir};
    record.action.number = draft.context().nextNumber();
    // Its session may not be in this store, and then nothing could erase its words.
    eraseWords(record);
    record.action.undoneBy = {};
    // The events that told of these are lost.
    record.action.rowsRemovedAt.reset();
    record.action.erased = false;
    record.effect = laterOutcome.action.digest;
    record.edited = !laterOutcome.action.editedBy.isEmpty();
    record.likeness = likenessOf(laterOutcome.action, movementsOf(laterOutcome.written.value_or(RowChanges())));
    return record;
}

/// The action's last event of this type stands in for those that were lost.
void markRecovered(Draft& draft, const Action& action, EventType type, Timestamp time)
{
    std::vector<Event>& events = draft.change().events;
    Event& event = *std::find_if(events.rbegin(), events.rend(),
                                 [&](const Event& each) { return each.type == type && each.actionId == action.id; });
    event.time = time;
    event.details["recovered"] = true;
    event.details["approved_by"] = action.decidedBy();
    event.details["approved_at"] = encode(action.decidedAt());
}

void recordRun(Draft& draft, const LaterOutcome& laterOutcome, const AgentId& heir)
{
    const ActionId& id = laterOutcome.action.id;
    const ActionRecord* known = draft.find(id);
    if (known && known->action.status == ActionStatus::Executed)
        return;
    ActionRecord& record = known ? draft.edit(id) : addForgotten(draft, laterOutcome, heir);
    Action& action = record.action;
    if (action.status == ActionStatus::Unknown)
        draft.records().doubts[{record.effect, id}] = false;
    if (known && !isOpen(action.status))
        record.agentId = {};
    if (!laterOutcome.action.decisions.empty() || !isOpen(action.status))
        action.decisions = laterOutcome.action.decisions;
    // A receipt that has been emptied says only that it ran.
    action.reversible = action.reversible && laterOutcome.written && !laterOutcome.written->empty();
    action.status = ActionStatus::Executing;
    record.recovered = true;

    const Execution outcome = laterOutcome.written
        ? Execution(execution::Written{*laterOutcome.written})
        : execution::Answered{"It ran, but its result was lost when Belay's store was restored.", action.summary};
    std::ignore = handle(draft, ExecutionEnded{id, outcome}); // The rules never refuse this input.
    action.note = "It ran after the moment to which the store was restored.";
    markRecovered(draft, action, EventType::ActionExecuted, laterOutcome.time);
}

void recordDoubt(Draft& draft, const LaterOutcome& laterOutcome, const AgentId& heir)
{
    const ActionRecord* known = draft.find(laterOutcome.action.id);
    if (known && !isOpen(known->action.status))
        return;
    ActionRecord& record = known ? draft.edit(laterOutcome.action.id) : addForgotten(draft, laterOutcome, heir);
    record.action.decisions = laterOutcome.action.decisions;
    markUnknown(draft, record, "It was sent after the backup was taken.");
    markRecovered(draft, record.action, EventType::ActionUnknown, laterOutcome.time);
}

/// The action that took the card's place in the end, through edits and fresh previews, if that may have run.
const LaterOutcome* replacementRun(const Action& card, const std::vector<LaterOutcome>& laterOutcomes)
{
    const Action* last = &card;
    // They come in the order in which they ended, so each replacement follows what it replaces.
    for (const LaterOutcome& laterOutcome : laterOutcomes) {
        if (laterOutcome.action.id != last->replacedBy)
            continue;
        last = &laterOutcome.action;
        if (last->status == ActionStatus::Executed || isInDoubt(*last))
            return &laterOutcome;
    }
    return nullptr;
}

/// Whether the action ran or may have, which is then on record.
bool recordSending(Draft& draft, const LaterOutcome& laterOutcome, const AgentId& heir = {})
{
    if (laterOutcome.action.status == ActionStatus::Executed)
        recordRun(draft, laterOutcome, heir);
    else if (isInDoubt(laterOutcome.action))
        recordDoubt(draft, laterOutcome, heir);
    else
        return false;
    return true;
}

void settleCard(Draft& draft, const LaterOutcome& laterOutcome, const std::vector<LaterOutcome>& laterOutcomes)
{
    const Action& later = laterOutcome.action;
    const ActionRecord* known = draft.find(later.id);
    if (recordSending(draft, laterOutcome) || !known || !isOpen(known->action.status) || isOpen(later.status)
        || later.status == ActionStatus::Unknown)
        return;
    ActionRecord& card = draft.edit(later.id);
    const LaterOutcome* run = replacementRun(later, laterOutcomes);
    // Told of the withdrawal, the agent would say that nothing was changed, or propose it again.
    const AgentId heir = run && !draft.find(run->action.id) ? std::exchange(card.agentId, {}) : AgentId();
    const QString by = later.status == ActionStatus::Rejected ? " by " + later.decidedBy() : QString();
    withdraw(
        draft, card,
        QString("After the backup was taken it ended as %1%2. %3").arg(nameOf(later.status), by, later.note).trimmed());
    if (!run)
        return;
    card.action.replacedBy = run->action.id;
    if (!heir.isEmpty()) {
        Agent& agent = draft.edit(heir);
        awaitAction(draft, agent, callAwaiting(agent, later.id), run->action, "Replaced after the backup was taken");
    }
    recordSending(draft, *run, heir);
}

/// No receipt can say whether these have run.
void doubtCardsWithoutReceipts(Draft& draft)
{
    for (const ActionId& id : draft.records().actionIds()) {
        const ActionRecord& record = *draft.find(id);
        const Action& action = record.action;
        if (action.guarantee == Guarantee::ExactlyOnce || record.harmless || action.phase == Phase::HandedOver)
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
        std::ignore = handle(draft, RevokeToken{name}); // Refused only if it is gone already.
    for (const Rule* rule : draft.records().allRules()) {
        if (rule->decision != Verdict::Allow || !input.revokedRules.contains(rule->name))
            continue;
        draft.log(EventType::RuleRevoked, Severity::Attention, rule->name + ": " + describeRule(*rule)).details =
            encode(*rule);
        draft.records().rules[QString(rule->name)] = std::nullopt;
    }
}

/// Losing one would let through what an operator has forbidden. A lost allowance only means being asked again.
void addLaterRules(Draft& draft, const StoreChecked& input)
{
    for (const auto& [name, rule] : input.laterRules) {
        if (rule.expiresAt && draft.now() >= *rule.expiresAt)
            continue;
        draft.log(EventType::RuleAdded, Severity::Attention, name + ": " + describeRule(rule)).details = encode(rule);
        draft.records().rules[name] = rule;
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
    for (const LaterOutcome& laterOutcome : input.laterOutcomes)
        settleCard(draft, laterOutcome, input.laterOutcomes);
    if (input.atStart)
        doubtCardsWithoutReceipts(draft);
    revokeAgain(draft, input);
    unlinkEverybody(draft);
    addLaterRules(draft, input);
    return input.laterRules.empty() ? Result<>(Done{}) : handle(draft, RulesChanged{});
}

} // namespace belay::rules
