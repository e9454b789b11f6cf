#include "app/engine/rules/steps.h"

#include "app/engine/rules/execution.h"

namespace belay {
namespace {

bool mayWork(const State& state, const Agent& agent)
{
    return state.find(agent.sessionId)->status == SessionStatus::Running && !state.isPaused(agent);
}

} // namespace

std::vector<Step> nextSteps(const State& state, const Agent& agent)
{
    const Session& session = *state.find(agent.sessionId);
    const bool free = mayWork(state, agent);
    const TurnId turn{agent.id, agent.turn};
    std::vector<Step> steps;
    if (free && agent.thinking)
        steps.emplace_back(
            CallModel{turn, agent, session.crew && agent.parent.isEmpty() ? session.agents : QStringList()});
    for (const OpenCall& open : agent.calls) {
        if (free && !open.isWaiting())
            steps.emplace_back(RunTool{turn, session.id, open.call, state.workplaceOf(agent),
                                       session.guest ? session.guest->owner : QString(), open.mustAsk,
                                       session.guest ? session.startedBy : agent.requestedBy});
        if (auto step = open.actionId.isEmpty() ? std::nullopt : nextStep(state, *state.find(open.actionId)))
            steps.push_back(*std::move(step));
    }
    return steps;
}

std::optional<Step> nextStep(const State& state, const ActionRecord& record)
{
    if (rules::isDue(state, record))
        return Authorize{record.action.id};
    // Its token is spent, so even after a pause or a stop only this step can say whether it ran.
    if (record.action.status != ActionStatus::Executing || record.retryAt)
        return std::nullopt;
    const Session* session = state.find(record.action.sessionId);
    return Execute{record.action,
                   record.cancelled,
                   rules::isWithheld(state, record),
                   record.mayHaveWritten,
                   {session && session->firing ? session->firing->automation : QString()}};
}

bool isStillDue(const State& state, const TurnId& id, const QString& callId)
{
    const Agent* agent = state.find(id.agent);
    const auto isTheCall = [&callId](const OpenCall& open) { return open.call.id == callId && !open.isWaiting(); };
    return agent && agent->turn == id.turn && mayWork(state, *agent) && std::ranges::any_of(agent->calls, isTheCall);
}

std::optional<Timestamp> deadlineOf(const ActionRecord& record)
{
    if (awaitsToken(record.action.phase))
        return record.token->expiresAt;
    const bool awaitsOthers =
        record.action.status == ActionStatus::Proposed || record.action.phase == Phase::HandedOver;
    return awaitsOthers ? record.action.expiresAt : record.retryAt;
}

std::optional<Timestamp> deadlineOf(const State& state, const Session& session)
{
    // While a call is open no guest leaves, and no crew passes the floor.
    std::optional<Timestamp> endOfWatch;
    for (const AgentId& id : agentsOf(session)) {
        for (const OpenCall& open : state.find(id)->calls) {
            if (open.watch && (!endOfWatch || open.watch->until < *endOfWatch))
                endOfWatch = open.watch->until;
        }
    }
    if (endOfWatch)
        return endOfWatch;
    if (session.guest)
        return session.guest->leavesAt;
    return session.crew && session.status == SessionStatus::Running ? session.crew->nextSpeechAt : std::nullopt;
}

} // namespace belay
