#include "models/records/action.h"

#include <algorithm>

namespace belay {
namespace {

Phase phaseFrom(ActionStatus status, const Action::Keys& keys)
{
    if (status != ActionStatus::Approved && status != ActionStatus::Executing)
        return Phase::None;
    if (keys.handedOver)
        return Phase::HandedOver;
    if (keys.awaitsToken)
        return keys.held ? Phase::HeldAwaitingToken : Phase::AwaitsToken;
    return keys.held ? Phase::Held : Phase::Due;
}

/// A record of the store's format 1 names only who decided last. What they decided shows in its status.
CardDecision::Kind lastDecisionOn(const Action& action)
{
    if (action.status == ActionStatus::Rejected)
        return CardDecision::Kind::Rejected;
    const bool isEdited = action.status == ActionStatus::Withdrawn && !action.replacedBy.isEmpty();
    return isEdited ? CardDecision::Kind::Edited : CardDecision::Kind::Approved;
}

} // namespace

QString Action::decidedBy() const
{
    return decisions.empty() ? QString() : decisions.back().by;
}

std::optional<Timestamp> Action::decidedAt() const
{
    return decisions.empty() ? std::nullopt : std::optional(decisions.back().at);
}

Action::Keys Action::keys() const
{
    return {decidedBy(), decidedAt(), isHeld(phase), awaitsToken(phase), phase == Phase::HandedOver};
}

void Action::setKeys(const Keys& given)
{
    phase = phaseFrom(status, given);
    if (given.decidedBy.isEmpty() && !given.decidedAt)
        return;
    if (decisions.empty())
        decisions.push_back({lastDecisionOn(*this)});
    // Searches of the store go by these keys, so they are what the audit has to check.
    decisions.back().by = given.decidedBy;
    decisions.back().at = given.decidedAt.value_or(Timestamp());
}

bool isOpenTo(const Action& action, CardChoice choice)
{
    return std::ranges::find(action.choices, choice) != action.choices.end();
}

bool clientMay(const Action& action, CardChoice choice)
{
    return std::ranges::find(action.may, choice) != action.may.end();
}

bool awaitsAnswer(const Action& action)
{
    const auto last = std::find_if(action.comments.rbegin(), action.comments.rend(), [](const Comment& comment) {
        return comment.kind == Comment::Kind::Question || comment.kind == Comment::Kind::Answer;
    });
    return action.status == ActionStatus::Proposed && last != action.comments.rend()
        && last->kind == Comment::Kind::Question;
}

} // namespace belay
