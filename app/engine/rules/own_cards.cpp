#include "app/engine/rules/own_cards.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/discussion.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/reports.h"
#include "models/base/text.h"
#include "models/protocol/coordination_tools.h"

namespace belay::rules {
namespace {

/// The agent needs no message to learn what it has done itself.
void takeBack(Draft& draft, Agent& agent, ActionRecord& record, const QString& note)
{
    close(record, ActionStatus::Withdrawn, note);
    draft.log(record.action, EventType::ActionWithdrawn, Severity::Info, note).actor = agent.path.join('/');
    const auto isItsCall = [&record](const OpenCall& open) {
        return open.setAside && open.actionId == record.action.id;
    };
    if (std::erase_if(agent.calls, isItsCall) == 0)
        tellAgent(draft, record);
}

} // namespace

Result<const ActionRecord*> ownOpenCard(const Draft& draft, const Agent& agent, const ActionId& id)
{
    const ActionRecord* record = draft.find(id);
    const std::optional<Guest>& guest = draft.find(agent.sessionId)->guest;
    const bool isOwn = record && !traitsOf(record->action.kind).runsAtItsAgent
        && (record->agentId == agent.id || (guest && record->party && ownerOf(record->action) == guest->owner));
    if (!isOwn || record->action.status != ActionStatus::Proposed || draft.now() >= record->action.expiresAt) {
        return Error{ErrorCode::Conflict,
                     QString("\"%1\" is not a card of yours that waits for a decision. If you proposed it, get_action "
                             "tells what became of it: it may have run, or have been replaced.")
                         .arg(shortened(id.text, 80))};
    }
    return record;
}

void giveWayTo(Draft& draft, Agent& agent, ActionRecord& old, Action& successor)
{
    successor.replaces = old.action.id;
    successor.comments = old.action.comments;
    successor.editedBy = old.action.editedBy;
    successor.edits = old.action.edits;
    takeBack(draft, agent, old, "Its agent replaced it.");
}

void noteReplacement(Draft& draft, Agent& agent, ActionRecord& successor)
{
    const Action& action = successor.action;
    draft.edit(action.replaces).action.replacedBy = action.id;
    std::erase(agent.answering, action.replaces);
    moveQuestions(agent, action.replaces, action.id);
    // The replacement is the answer, if it gave no other.
    if (awaitsAnswer(action)) {
        std::ignore = addAnswer(draft, successor, action.proposedBy,
                                shortened("Replaced the proposal. " + action.reason, Comment::longest));
    }
}

Result<ToolOutput> withdrawOwnCard(Draft& draft, Agent& agent, const Json& given)
{
    const auto call = arguments::readLeniently<arguments::WithdrawActionTool>(given);
    if (!call)
        return call.error();
    if (const auto own = ownOpenCard(draft, agent, call->id); !own)
        return own.error();
    ActionRecord& record = draft.edit(call->id);
    // Its words go where the session's deletion finds them, and not into the note, which the audit keeps.
    std::ignore = addAnswer(draft, record, agent.path.join('/'), shortened(call->reason, Comment::longest));
    std::erase(agent.answering, call->id);
    takeBack(draft, agent, record, "Its agent withdrew it.");
    return ToolOutput{verdictFirst({{"status", "withdrawn"}, {"id", call->id.text}, {"note", "Nothing was changed."}}),
                      "withdrawn"};
}

Result<ToolOutput> commentOnOwnCard(Draft& draft, const Agent& agent, const Json& given)
{
    const auto call = arguments::readLeniently<arguments::CommentActionTool>(given);
    if (!call)
        return call.error();
    if (const auto own = ownOpenCard(draft, agent, call->id); !own)
        return own.error();
    if (const Result<> added = addAnswer(draft, draft.edit(call->id), agent.path.join('/'), call->text); !added)
        return added.error();
    const Json report = {
        {"status", "proposed"}, {"id", call->id.text}, {"note", "Your answer is on the card, which still waits."}};
    return ToolOutput{verdictFirst(report), "answered"};
}

} // namespace belay::rules
