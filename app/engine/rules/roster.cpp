#include "app/engine/rules/roster.h"

#include <set>

namespace belay::rules {
namespace {

struct MemberActivity
{
    bool steps = false;
    bool waitsForPerson = false;
    bool directs = false;
    QString tool;
};

/// Also adds the agent's cards and questions to the session.
MemberActivity survey(const State& state, const Agent& agent, Session& session)
{
    MemberActivity doing{.steps = agent.thinking};
    for (const OpenCall& open : agent.calls) {
        const Action* action = open.actionId.isEmpty() ? nullptr : &state.find(open.actionId)->action;
        const bool undecided = action && action->status == ActionStatus::Proposed;
        const bool runs = action ? action->phase == Phase::Due : !open.isWaiting();
        if (undecided)
            session.pendingActions.push_back(action->id);
        if (open.question)
            session.questions.push_back(*open.question);
        if (doing.tool.isEmpty() || (runs && !doing.steps))
            doing.tool = open.call.name;
        doing.steps = doing.steps || runs;
        doing.directs = doing.directs || !open.child.isEmpty();
        doing.waitsForPerson = doing.waitsForPerson || undecided || open.question
            || (action && isHeld(action->phase) && !state.isPaused(agent));
    }
    return doing;
}

bool hasSubagentsAtWork(const State& state, const Session& session)
{
    return std::ranges::any_of(agentsOf(session), [&state](const AgentId& id) {
        return !state.find(id)->parent.isEmpty() && !state.find(id)->endedAt;
    });
}

WorkState stateOf(const State& state, const Session& session, const Agent& agent, const MemberActivity& doing)
{
    if (agent.failed || (session.status == SessionStatus::Failed && agent.owesReply && !agent.endedAt))
        return WorkState::Failed;
    if (agent.endedAt || session.status == SessionStatus::Completed || session.status == SessionStatus::Stopped)
        return WorkState::Done;
    if (state.isPaused(agent))
        return WorkState::Paused;
    if (doing.waitsForPerson || agent.presence == Presence::Waiting)
        return WorkState::Waiting;
    if (doing.steps)
        return WorkState::Running;
    if (agent.isGuest() && agent.parent.isEmpty() && hasSubagentsAtWork(state, session))
        return WorkState::Directing;
    if (agent.presence == Presence::Working)
        return WorkState::Running;
    return doing.directs ? WorkState::Directing : WorkState::Idle;
}

MemberRole roleOf(const Session& session, const Agent& agent)
{
    if (!agent.parent.isEmpty())
        return MemberRole::Subagent;
    return agent.name == session.agents.front() ? MemberRole::Main : MemberRole::Member;
}

} // namespace

void describeWork(const State& state, Session& session, Timestamp now)
{
    session.updatedAt = now;
    const bool ended = !isActive(session) && session.status != SessionStatus::Idle;
    session.endedAt = ended ? std::optional(session.endedAt.value_or(now)) : std::nullopt;
    session.overBudget = session.overBudget && session.status == SessionStatus::Paused;
    session.pendingActions.clear();
    session.questions.clear();

    bool stepsDue = session.crew && session.crew->nextSpeechAt;
    std::set<QString> needPerson;
    for (Member& member : session.members) {
        const Agent& agent = *state.find(agentIdOf(session.id, member.name));
        const MemberActivity doing = survey(state, agent, session);
        stepsDue = stepsDue || (doing.steps && !state.isPaused(agent));
        if (doing.waitsForPerson)
            needPerson.insert(agent.path.begin(), agent.path.end());
        member = {.name = agent.name,
                  .agent = agent.kind,
                  .parent = agent.path.value(agent.path.size() - 2),
                  .role = roleOf(session, agent),
                  .state = stateOf(state, session, agent, doing),
                  .paused = agent.paused,
                  .stopped = agent.stopped,
                  .tool = doing.tool,
                  .model = agent.model,
                  .queued = static_cast<int>(agent.inbox.size()),
                  .endedAt = agent.endedAt ? agent.endedAt : session.endedAt};
        if (member.role == MemberRole::Main) {
            session.model = agent.model;
            session.offline = agent.offline;
        }
    }
    for (Member& member : session.members)
        member.needsPerson = needPerson.contains(member.name);
    session.working = session.status == SessionStatus::Running && stepsDue;
}

} // namespace belay::rules
