#include "app/engine/rules/votes.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/needs.h"
#include "models/base/codec.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

constexpr qsizetype maxGlassReason = 2'000;

Result<> breakGlass(Draft& draft, ActionRecord& record, const QString& reason)
{
    if (!allows(draft.role(), permissionFor(CardChoice::BreakGlass)))
        return forbidden(draft.sender(), "break the glass");
    if (const Result<> open = checkChoice(record, CardChoice::BreakGlass); !open)
        return open.error();
    if (reason.isEmpty() || reason.size() > maxGlassReason) {
        return Error{ErrorCode::Invalid,
                     QString("Breaking the glass takes a reason of at most %1, which everybody is told.")
                         .arg(counted(maxGlassReason, "character"))};
    }
    record.action.brokenGlass = reason;
    Event& event = draft.log(record.action, EventType::GlassBroken, Severity::Danger, reason);
    event.details["reason"] = reason;
    event.details["needs"] = encode(record.action.needs);
    return Done{};
}

} // namespace

Result<bool> castVote(Draft& draft, ActionRecord& record, const ApproveAction& command)
{
    Action& action = record.action;
    const Result<> allowed = command.breakGlass ? breakGlass(draft, record, command.breakGlass->trimmed())
                                                : checkMayApprove(action, draft.sender());
    if (!allowed)
        return allowed.error();
    action.approvals.push_back({draft.person(), draft.now(), draft.sender().via});
    reviewNeeds(draft, action.id);
    if (command.breakGlass || hasItsApprovals(action))
        return true;
    draft.log(action, EventType::ActionVoted, Severity::Attention, "approved, and waits for more")
        .details["approvals"] = encode(action.approvals);
    if (const Agent* agent = record.agentId.isEmpty() ? nullptr : draft.find(record.agentId)) {
        draft.write(*agent, MessageRole::Notice,
                    QString("%1 approved %2. It waits for more approvals.").arg(draft.person().name, action.action));
    }
    return false;
}

Result<> checkDigestShown(const Action& action, const QString& digest)
{
    if (digest.isEmpty() || digest == action.digest)
        return Done{};
    return Error{ErrorCode::Conflict,
                 QString("Action %1 is not the card that you were shown. Look at it again.").arg(action.id.text)};
}

} // namespace belay::rules
