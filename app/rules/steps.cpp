#include "app/rules/steps.h"

#include "app/rules/execution.h"

namespace belay {

std::vector<Step> nextSteps(const State& state, const Session& session)
{
    const bool running = session.status == SessionStatus::Running;
    std::vector<Step> steps;
    for (const AgentId& id : agentsOf(session)) {
        const Agent& agent = *state.find(id);
        const TurnId turn{id, agent.turn};
        if (running && agent.thinking)
            steps.emplace_back(CallModel{turn, session.id, agent.name, agent.model, agent.offline, agent.tools});
        for (const OpenCall& open : agent.calls) {
            if (open.actionId.isEmpty() && running)
                steps.emplace_back(RunTool{turn, session.id, open.call});
            else if (auto step = open.actionId.isEmpty() ? std::nullopt : nextStep(state, *state.find(open.actionId)))
                steps.push_back(*std::move(step));
        }
    }
    return steps;
}

std::optional<Step> nextStep(const State& state, const ActionRecord& record)
{
    if (rules::isDue(state, record))
        return Authorize{record.action.id};
    // Its token is spent, so not even a pause holds it: only the source can now say whether it ran.
    if (record.action.status == ActionStatus::Executing && !record.retryAt)
        return Execute{record.action};
    return std::nullopt;
}

std::optional<Timestamp> deadlineOf(const ActionRecord& record)
{
    return record.action.status == ActionStatus::Proposed ? record.action.expiresAt : record.retryAt;
}

} // namespace belay
