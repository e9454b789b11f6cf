#include "app/engine/rules/execution.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/proposals.h"
#include "app/engine/rules/undo.h"
#include "app/engine/rules/verdicts.h"
#include "models/base/back_off.h"
#include "models/base/codec.h"
#include "models/base/digest.h"

namespace belay::rules {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds tokenLifetime = 5min;

QString boundTo(const Action& action, const QString& secretDigest)
{
    return secretDigest + ' ' + action.id.text + ' ' + action.digest;
}

bool isUnwanted(const State& state, const ActionRecord& record)
{
    return record.cancelled
        || (!record.agentId.isEmpty()
            && (state.find(record.agentId)->stopped
                || state.find(record.action.sessionId)->status == SessionStatus::Stopped));
}

bool isPaused(const State& state, const ActionRecord& record)
{
    return record.agentId.isEmpty() ? record.paused : state.isPaused(*state.find(record.agentId));
}

void withdrawUnwanted(Draft& draft, ActionRecord& record)
{
    const bool byClient = record.agentId.isEmpty() || (record.cancelled && traitsOf(record.action.kind).canBeBrokenOff);
    withdraw(draft, record, byClient ? "It was called off before it began." : agentStoppedNote);
}

/// One that is in doubt stays executing, so that its receipt is looked up.
void putBack(Draft& draft, ActionRecord& record)
{
    if (record.mayHaveWritten)
        return;
    if (isUnwanted(draft.records(), record))
        withdrawUnwanted(draft, record);
    else
        record.action.status = ActionStatus::Approved;
}

ActionRecord* executing(Draft& draft, const ActionId& id)
{
    const ActionRecord* record = draft.find(id);
    return record && record->action.status == ActionStatus::Executing ? &draft.edit(id) : nullptr;
}

Result<> checkToken(const Draft& draft, const ActionRecord* record, const QString& secret)
{
    if (!record || !record->token
        || !matchesDigest(boundTo(record->action, digestOf(secret.toUtf8())), record->token->digest))
        return Error{ErrorCode::Unauthorized, "The token is wrong, or has been used."};
    if (draft.now() >= record->token->expiresAt)
        return Error{ErrorCode::Unauthorized, "The token has expired."};
    return Done{};
}

/// The last moment at which a rule can stop it.
void beginExecution(Draft& draft, ActionRecord& record)
{
    if (const Rule* rule = denialOf(draft, record))
        return withdraw(draft, record, deniedBy(*rule).message);
    if (const QString demand = lateDemandOn(draft, record); !demand.isEmpty())
        return withdraw(draft, record, demand);
    if (!traitsOf(record.action.kind).runsAtItsAgent) {
        record.action.status = ActionStatus::Executing;
        return;
    }
    record.action.phase = Phase::HandedOver;
    record.action.expiresAt = draft.now() + draft.context().setup.limits().proposalLifetime;
}

void conclude(Draft& draft, ActionRecord& record, const execution::Answered& answered)
{
    concludeCall(draft, record, answered);
}

void conclude(Draft& draft, ActionRecord& record, const RowSet& written)
{
    close(record, ActionStatus::Executed, {});
    draft.keepRows(record.action.id, ChangeSet::Written, written);
    const QString summary = traitsOf(record.action.kind).writesFile ? record.action.summary : written.summary;
    Event& event = draft.log(record.action, EventType::ActionExecuted, Severity::Success, summary);
    event.details["approved_by"] = record.action.decidedBy();
    noteRows(event, written);
    record.tally = written.tally;
    spendRows(draft, record.action, written.count);
    noteUndone(draft, record.action);
    tellAgent(draft, record, written.changes);
}

void conclude(Draft& draft, ActionRecord& record, const execution::Stale& stale, const ReviewedRows& rows)
{
    close(record, ActionStatus::Stale, stale.reason);
    draft.log(record.action, EventType::ActionStale, Severity::Attention,
              "the data changed after the preview; nothing was written");
    const Action& old = record.action;
    if (!stale.fresh || isUnwanted(draft.records(), record))
        return tellAgent(draft, record);
    Proposal fresh{old.action,     old.description, old.source,   old.params,
                   old.definition, old.guarantee,   *stale.fresh, old.kind};
    fresh.reversible = old.reversible || record.invertible;
    fresh.leftOut = old.leftOut;
    fresh.remarks << "The data changed after the card that this one replaces. " + stale.reason;
    Action& replacement =
        replace(draft, record, {std::move(fresh), rows}, "The data changed, so it is proposed afresh").action;
    replacement.changedByOthers = stale.changedByOthers;
    // Otherwise two busy columns could take turns at making it stale.
    replacement.ignored = old.ignored;
}

void conclude(Draft& draft, ActionRecord& record, const execution::Failed& failed)
{
    close(record, ActionStatus::Failed, failed.reason);
    // A database's reason may quote a row.
    draft.log(record.action, EventType::ActionFailed, Severity::Danger,
              traitsOf(record.action.kind).hasRows ? "nothing was written; its card says why" : failed.reason);
    tellAgent(draft, record);
}

/// A locked or missing database does not cost the operator their approval: the action is held and tried again.
void conclude(Draft& draft, ActionRecord& record, const execution::Unavailable& unavailable)
{
    Action& action = record.action;
    // The first attempt may yet arrive, so a missing receipt proves nothing, and after a stop there is no second.
    if (record.mayHaveWritten && unavailable.mayHaveWritten && isUnwanted(draft.records(), record))
        return markUnknown(draft, record, unavailable.reason, unavailable.output);
    record.mayHaveWritten = record.mayHaveWritten || unavailable.mayHaveWritten;
    if (record.mayHaveWritten && record.harmless)
        return conclude(draft, record, execution::Failed{unavailable.reason});
    if (record.mayHaveWritten && action.guarantee == Guarantee::AtMostOnce)
        return markUnknown(draft, record, unavailable.reason, unavailable.output);
    if (!record.mayHaveWritten) {
        if (isUnwanted(draft.records(), record))
            return withdrawUnwanted(draft, record);
        if (draft.now() >= action.expiresAt)
            return expire(draft, record, "Its source stayed unavailable. " + unavailable.reason);
        action.status = ActionStatus::Approved;
    }
    if (action.note != unavailable.reason)
        draft.log(action, EventType::ActionHeld, Severity::Danger, auditedPartOf(unavailable.reason, action));
    setHeld(action, true);
    action.note = unavailable.reason;
    record.retryAt = draft.now() + backOffAfter(record.failedAttempts, 4s, 64s);
    ++record.failedAttempts;
}

} // namespace

void grantApproval(Draft& draft, Action& action, const QString& by)
{
    action.status = ActionStatus::Approved;
    action.phase = Phase::Due;
    action.decisions.push_back({CardDecision::Kind::Approved, by, draft.now()});
    Event& event = draft.log(action, EventType::ActionApproved, Severity::Success, action.summary);
    event.actor = by;
    event.details["approvals"] = encode(action.approvals);
    if (!action.needs.empty())
        event.details["needs"] = encode(action.needs);
}

void setHeld(Action& action, bool held)
{
    if (awaitsToken(action.phase))
        action.phase = held ? Phase::HeldAwaitingToken : Phase::AwaitsToken;
    else if (action.phase != Phase::HandedOver)
        action.phase = held ? Phase::Held : Phase::Due;
}

bool isDue(const State& state, const ActionRecord& record)
{
    const Action& action = record.action;
    // One that is held for its source is tried again once its `retryAt` has passed.
    return action.status == ActionStatus::Approved && (action.phase == Phase::Due || action.phase == Phase::Held)
        && !record.retryAt && !isPaused(state, record);
}

bool isWithheld(const State& state, const ActionRecord& record)
{
    return isPaused(state, record) || isUnwanted(state, record);
}

void controlLoneActions(Draft& draft, Control control)
{
    for (const ActionId& id : draft.records().actionIds()) {
        const ActionRecord& found = *draft.find(id);
        if (!found.agentId.isEmpty() || found.action.phase == Phase::None)
            continue;
        if (control == Control::Stop) {
            callOff(draft, draft.edit(id), QString("%1 stopped everything before it began.").arg(draft.actor()));
        } else if (const bool pauses = control == Control::Pause; pauses != found.paused) {
            ActionRecord& record = draft.edit(id);
            record.paused = pauses;
            setHeld(record.action, pauses);
            record.action.note = pauses ? "Everything was paused. It runs when that is resumed." : "";
            record.retryAt.reset();
        }
    }
}

void bindToken(Draft& draft, ActionRecord& record, const QString& secretDigest)
{
    record.token = {digestOf(boundTo(record.action, secretDigest).toUtf8()), draft.now() + tokenLifetime};
}

Result<> handle(Draft& draft, const TokenMinted& input)
{
    const ActionRecord* found = draft.find(input.id);
    if (!found || !isDue(draft.records(), *found))
        return Error{ErrorCode::Conflict, QString("Action %1 is not due to run.").arg(input.id.text)};
    // A token that a crash left unspent is void from here on.
    bindToken(draft, draft.edit(input.id), digestOf(input.secret.toUtf8()));
    return Done{};
}

Result<> handle(Draft& draft, const TokenPresented& input)
{
    const ActionRecord* found = draft.find(input.id);
    if (const auto valid = checkToken(draft, found, input.secret); !valid)
        return valid.error();
    if (!isDue(draft.records(), *found))
        return Error{ErrorCode::Conflict, QString("Action %1 is not due to run.").arg(input.id.text)};
    ActionRecord& record = draft.edit(input.id);
    record.token.reset();
    beginExecution(draft, record);
    return Done{};
}

Result<Subject> handle(Draft& draft, const ExecuteAction& command)
{
    if (const auto valid = checkToken(draft, draft.find(command.id), command.token); !valid)
        return valid.error();
    ActionRecord& record = draft.edit(command.id);
    record.token.reset();
    record.action.phase = isHeld(record.action.phase) ? Phase::Held : Phase::Due;
    // During a pause it is now an approval like any other, and runs on resume.
    if (isDue(draft.records(), record)) {
        record.action.note.clear();
        beginExecution(draft, record);
    }
    return Subject(command.id);
}

Result<> handle(Draft& draft, const ExecutionEnded& input)
{
    ActionRecord* record = executing(draft, input.id);
    const auto end = [&]<class Outcome>(const Outcome& outcome) {
        if constexpr (std::is_same_v<Outcome, execution::Written>)
            conclude(draft, *record, input.written);
        else if constexpr (std::is_same_v<Outcome, execution::Stale>)
            conclude(draft, *record, outcome, input.fresh);
        else
            conclude(draft, *record, outcome);
    };
    if (record && input.calledOff)
        putBack(draft, *record);
    else if (record)
        std::visit(end, input.execution);
    return Done{};
}

Result<> handle(Draft& draft, const ExecutionInterrupted& input)
{
    if (ActionRecord* record = executing(draft, input.id)) {
        record->mayHaveWritten = true;
        if (record->action.guarantee == Guarantee::AtMostOnce)
            conclude(draft, *record, execution::Unavailable{"Belay stopped while the action was running."});
    }
    return Done{};
}

} // namespace belay::rules
