#include "app/engine/rules/invariants.h"

namespace belay {
namespace {

/// One action across a change.
struct Transition
{
    const ActionRecord* before = nullptr; ///< None for a new one.
    const ActionRecord* after = nullptr;
    int proposals = 0;
    QStringList approvedDigests;
    int endings = 0;
    bool breaksGlass = false;
    bool isRecovered = false; ///< A receipt or a replaced store says that it was sent, whatever this store thought.

    [[nodiscard]] ActionStatus from() const { return before ? before->action.status : ActionStatus::Proposed; }
    [[nodiscard]] ActionStatus to() const { return after->action.status; }

    void hear(const Event& event)
    {
        static constexpr std::array ends{
            EventType::ActionRejected, EventType::ActionEdited,  EventType::ActionWithdrawn,
            EventType::ActionExecuted, EventType::ActionFailed,  EventType::ActionStale,
            EventType::ActionUnknown,  EventType::ActionExpired, EventType::ActionResolved};
        proposals += event.type == EventType::ActionProposed ? 1 : 0;
        endings += static_cast<int>(std::ranges::count(ends, event.type));
        if (event.type == EventType::ActionApproved)
            approvedDigests << stringIn(member(event.details, "digest"));
        breaksGlass = breaksGlass || event.type == EventType::GlassBroken;
        isRecovered = isRecovered || member(event.details, "recovered") == true;
    }
};

bool isUnderWay(const ActionRecord* record)
{
    return record && (record->action.status == ActionStatus::Executing || record->action.phase == Phase::HandedOver);
}

bool keepsItsCard(const Transition& step)
{
    const auto card = [](const Action& action) {
        return std::tie(action.digest, action.kind, action.action, action.source);
    };
    if (!step.before)
        return true;
    const Action& now = step.after->action;
    const bool isErased = now.erased && !isOpen(step.from()) && !isOpen(step.to());
    return card(step.before->action) == card(now) && (isErased || step.before->action.params == now.params);
}

bool isProposedOnce(const Transition& step)
{
    return step.proposals == (step.before ? 0 : 1)
        && (step.to() != ActionStatus::Proposed || step.from() == ActionStatus::Proposed);
}

bool isApprovedOnceAsItIs(const Transition& step)
{
    if (step.approvedDigests.isEmpty())
        return step.from() != ActionStatus::Proposed || step.to() != ActionStatus::Approved;
    return step.from() == ActionStatus::Proposed && step.approvedDigests == QStringList{step.after->action.digest};
}

bool beginsOnlyIfApproved(const Transition& step)
{
    if (!isUnderWay(step.after) || isUnderWay(step.before))
        return true;
    const std::vector<CardDecision>& decisions = step.after->action.decisions;
    return step.from() == ActionStatus::Approved && !decisions.empty()
        && decisions.back().kind == CardDecision::Kind::Approved;
}

/// Nothing that stands between a card and its run is ever taken away, and votes are cast only while it waits.
bool keepsItsNeeds(const Transition& step)
{
    const Action& now = step.after->action;
    if (!step.before)
        return now.approvals.empty() && now.brokenGlass.isEmpty();
    const Action& then = step.before->action;
    const auto isKept = [](const ApprovalNeed& left, const ApprovalNeed& right) { return left.asksTheSameAs(right); };
    const auto isStillBarred = [&now](const QString& name) { return now.barred.contains(name); };
    const std::size_t mostVotes = then.approvals.size() + (step.from() == ActionStatus::Proposed ? 1 : 0);
    return now.needs.size() >= then.needs.size()
        && std::equal(then.needs.begin(), then.needs.end(), now.needs.begin(), isKept)
        && std::ranges::all_of(then.barred, isStillBarred) && now.approvals.size() <= mostVotes
        && (now.brokenGlass == then.brokenGlass || step.breaksGlass);
}

bool hasWhatItsRulesRequired(const Transition& step)
{
    const Action& action = step.after->action;
    const bool mayRun = step.to() == ActionStatus::Approved || step.to() == ActionStatus::Executing;
    return !mayRun || action.needs.empty() || !action.brokenGlass.isEmpty() || hasItsApprovals(action);
}

bool spendsItsTokenOnce(const Transition& step)
{
    if (step.after->token)
        return step.to() == ActionStatus::Approved && !isUnderWay(step.after);
    return !isUnderWay(step.after) || isUnderWay(step.before) || (step.before && step.before->token);
}

bool endsOnce(const Transition& step)
{
    if (step.to() == step.from() || (isOpen(step.to()) && isOpen(step.from())))
        return step.endings == 0;
    const bool isResolved = step.from() == ActionStatus::Unknown
        && (step.to() == ActionStatus::Executed || step.to() == ActionStatus::Failed);
    return step.endings == 1 && (isOpen(step.from()) || isResolved);
}

bool hasRunOnlyIfBegun(const Transition& step)
{
    const bool mayHaveRun = step.to() == ActionStatus::Executed && isOpen(step.from());
    return !mayHaveRun || isUnderWay(step.before);
}

/// What the action would have done, if that breaks the promise.
const char* breachIn(const Transition& step)
{
    if (!step.after)
        return "be audited without existing";
    if (!keepsItsCard(step))
        return "differ from the card that was proposed";
    if (step.isRecovered)
        return nullptr;
    if (!endsOnce(step))
        return "not end exactly once, with its event";
    if (!isProposedOnce(step))
        return "not be proposed exactly once";
    if (!isApprovedOnceAsItIs(step))
        return "not have exactly one approval, of its own digest";
    if (!beginsOnlyIfApproved(step))
        return "begin without an approval";
    if (!keepsItsNeeds(step) || !hasWhatItsRulesRequired(step))
        return "get past the approvals that its rules require";
    if (!spendsItsTokenOnce(step))
        return "not spend its token exactly once";
    return hasRunOnlyIfBegun(step) ? nullptr : "count as executed without having begun";
}

} // namespace

Result<> checkInvariants(const State& before, const Change& change)
{
    std::map<ActionId, Transition> steps;
    for (const auto& [id, record] : change.records.actions)
        steps[id].after = &record;
    for (const Event& event : change.events) {
        if (!event.actionId.isEmpty())
            steps[event.actionId].hear(event);
    }
    for (auto& [id, step] : steps) {
        step.before = before.find(id);
        step.after = step.after ? step.after : step.before;
        if (const char* breach = breachIn(step)) {
            return Error{ErrorCode::Internal,
                         QString("Belay refused a change of its own, because action %1 would %2. Nothing was changed. "
                                 "This is a fault in Belay, or its store has been altered.")
                             .arg(id.text, QString(breach))};
        }
    }
    return Done{};
}

} // namespace belay
