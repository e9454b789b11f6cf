#include "app/engine/rules/waiting.h"

#include "app/engine/rules/reports.h"
#include "models/protocol/coordination_tools.h"

namespace belay::rules {
namespace {

Json interimReport(const Draft& draft, const OpenCall& open)
{
    if (open.actionId.isEmpty())
        return {{"status", "pending"}, {"note", "This call goes on. Its result comes in a later message."}};
    const Action& action = draft.find(open.actionId)->action;
    return {{"status", nameOf(action.status)},
            {"id", action.id.text},
            {"summary", action.summary},
            {"note", "It has no outcome yet. That comes in a later message, so do not poll or propose it again."}};
}

} // namespace

bool isAskedAboutCard(const Agent& agent)
{
    return std::ranges::find(agent.inbox, Origin::Question, &Queued::origin) != agent.inbox.end();
}

bool callsAllowTurn(const Agent& agent)
{
    const bool isAsked = isAskedAboutCard(agent);
    return std::ranges::all_of(agent.calls, [isAsked](const OpenCall& open) {
        return open.setAside || (isAsked && open.isWaiting() && !open.watch);
    });
}

void setCallsAside(Draft& draft, Agent& agent)
{
    for (OpenCall& open : agent.calls) {
        if (std::exchange(open.setAside, true))
            continue;
        Message& message = draft.write(agent, MessageRole::Tool, verdictFirst(interimReport(draft, open)));
        // A model may use the same id again in a later turn.
        message.callId = std::exchange(open.call.id, "aside_" + draft.context().randomText(12));
        message.tool = open.call.name;
        message.actionId = open.actionId;
        message.summary = "still waiting";
    }
}

Message& queueLateResult(Draft& draft, Agent& agent, const QString& text)
{
    Message& message = draft.write(agent, MessageRole::User, text);
    message.turn = 0;
    message.origin = Origin::Result;
    message.author = engineActor;
    agent.inbox.push_back({message.seq, message.origin, message.author});
    return message;
}

void watchAction(Draft& draft, const Agent& agent, OpenCall& open)
{
    // A mistake in the arguments is for the call itself to report.
    const auto given = arguments::readLeniently<arguments::GetActionTool>(open.call.arguments);
    const ActionRecord* record = given && given->waitSeconds.value_or(0) > 0 ? draft.find(given->id) : nullptr;
    const std::optional<Guest>& guest = draft.find(agent.sessionId)->guest;
    if (!record || !isOpen(record->action.status)
        || !isVisibleTo(record->action, agent.sessionId, guest ? guest->owner : QString()))
        return;
    const std::chrono::seconds wait(std::min(*given->waitSeconds, arguments::GetActionTool::longestWait));
    open.watch = Watch{given->id, draft.now() + wait};
    // It keeps the session among those that are settled when the card changes.
    std::vector<SessionId>& watchers = draft.edit(given->id).watchers;
    if (std::ranges::find(watchers, agent.sessionId) == watchers.end())
        watchers.push_back(agent.sessionId);
}

void endWatches(Draft& draft, const AgentId& id)
{
    const Agent& agent = *draft.find(id);
    const auto isOver = [&](const OpenCall& open) {
        if (!open.watch)
            return false;
        const ActionRecord* record = draft.find(open.watch->card);
        return !record || !isOpen(record->action.status) || draft.now() >= open.watch->until
            || (agent.isGuest() ? awaitsAnswer(record->action) : !agent.inbox.empty());
    };
    if (std::ranges::none_of(agent.calls, isOver))
        return;
    for (OpenCall& open : draft.edit(id).calls) {
        if (isOver(open))
            open.watch.reset();
    }
}

} // namespace belay::rules
