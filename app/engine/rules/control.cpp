#include "app/engine/rules/control.h"

#include "app/engine/rules/automations.h"
#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/coordination.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/sessions.h"
#include "models/base/codec.h"

namespace belay::rules {
namespace {

Error wrongStatus(const Session& session, const QString& verb)
{
    return {ErrorCode::Conflict,
            QString("Session %1 is %2, so it cannot be %3.").arg(session.id.text, nameOf(session.status), verb)};
}

/// Ends whatever the agent is doing, and its descendants with it. Each open call gets its one result.
void interrupt(Draft& draft, Agent& agent)
{
    agent.thinking = false;
    agent.answering.clear();
    for (const OpenCall& open : std::vector(agent.calls)) {
        if (!open.child.isEmpty()) {
            Agent& child = draft.edit(open.child);
            interrupt(draft, child);
            child.stopped = true;
            child.endedAt = draft.now();
        }
        if (open.actionId.isEmpty())
            answerCall(draft, agent, open.call.id, "Cancelled: the operator stopped you.", "cancelled").isError = true;
        else
            callOff(draft, draft.edit(open.actionId), agentStoppedNote);
    }
    agent.owesReply = false;
}

void noteWhoHolds(const Draft& draft, Session& session)
{
    session.heldByOperator = session.heldByOperator || allows(draft.role(), Permission::Operate);
}

void stopWhole(Draft& draft, Session& session)
{
    noteWhoHolds(draft, session);
    session.status = SessionStatus::Stopped;
    session.statusReason = QString("Stopped by %1.").arg(draft.actor());
    draft.log(session, EventType::SessionStopped, Severity::Info, session.statusReason);
    for (const AgentId& id : agentsOf(session)) {
        // A guest's subagents hang on no call of their parent's.
        if (const Agent& agent = *draft.find(id); agent.parent.isEmpty() || (agent.isGuest() && !agent.calls.empty()))
            interrupt(draft, draft.edit(id));
    }
}

void pauseWhole(Draft& draft, Session& session)
{
    noteWhoHolds(draft, session);
    session.status = SessionStatus::Paused;
    session.statusReason = QString("Paused by %1.").arg(draft.actor());
    draft.log(session, EventType::SessionPaused, Severity::Info, session.statusReason);
}

void resumeWhole(Draft& draft, Session& session)
{
    const Limits limits = draft.context().setup.limits();
    if (!requestObjection(session, limits).isEmpty())
        beginRequest(session);
    for (const AgentId& id : agentsOf(session)) {
        if (draft.find(id)->modelCalls >= limits.modelCalls)
            draft.edit(id).modelCalls = 0;
        // No message from an operator can reach a guest to lift these.
        if (session.guest)
            draft.edit(id).setbacks.clear();
    }
    session.status = SessionStatus::Running;
    session.statusReason.clear();
    session.heldByOperator = false;
    draft.log(session, EventType::SessionResumed, Severity::Info, QString("after turn %1").arg(session.currentTurn));
}

Result<Agent*> agentAtWork(Draft& draft, const Session& session, const QString& name, const QString& verb)
{
    Result<Agent*> agent = agentToEdit(draft, session, name);
    if (agent && !isActive(session))
        return wrongStatus(session, verb);
    if (agent && (*agent)->endedAt)
        return Error{ErrorCode::Conflict, QString("%1 has ended, so it cannot be %2.").arg(name, verb)};
    return agent;
}

Result<Subject> setPaused(Draft& draft, Session& session, const QString& name, bool paused)
{
    const auto agent = agentAtWork(draft, session, name, paused ? "paused" : "resumed");
    if (!agent)
        return agent.error();
    if (std::exchange((*agent)->paused, paused) == paused)
        return Error{ErrorCode::Conflict, name + (paused ? " is already paused." : " was not paused on its own.")};
    if (paused)
        noteWhoHolds(draft, session);
    else
        session.heldByOperator = session.heldByOperator && session.status == SessionStatus::Paused;
    draft.log(session, paused ? EventType::AgentPaused : EventType::AgentResumed, Severity::Info, name).details = {
        {"agent", name}};
    return Subject(session.id);
}

} // namespace

Result<Subject> handle(Draft& draft, const PauseSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (!command.agent.isEmpty())
        return setPaused(draft, session, command.agent, true);
    if (session.status != SessionStatus::Running)
        return wrongStatus(session, "paused");
    pauseWhole(draft, session);
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const ResumeSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (!command.agent.isEmpty())
        return setPaused(draft, session, command.agent, false);
    if (session.status == SessionStatus::Running && draft.context().dormant)
        return Subject(session.id);
    const bool letsGuestBack = session.guest && session.status == SessionStatus::Stopped;
    if (session.status != SessionStatus::Paused && session.status != SessionStatus::Failed && !letsGuestBack)
        return wrongStatus(session, "resumed");
    if (session.overBudget)
        return Error{ErrorCode::Conflict, session.statusReason};
    if (const auto rebuilt = session.status == SessionStatus::Failed ? restart(draft, session) : Done{}; !rebuilt)
        return rebuilt.error();
    resumeWhole(draft, session);
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const StopSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (!command.agent.isEmpty()) {
        const auto agent = agentAtWork(draft, session, command.agent, "stopped");
        if (!agent)
            return agent.error();
        stopAgent(draft, (*agent)->id);
    } else if (session.status == SessionStatus::Completed || session.status == SessionStatus::Stopped) {
        return wrongStatus(session, "stopped");
    } else {
        stopWhole(draft, session);
    }
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const ControlAll& command)
{
    Controlled controlled;
    for (const SessionId& id : draft.records().sessionIds()) {
        const Session& session = *draft.find(id);
        if (command.control == Control::Pause && session.status == SessionStatus::Running)
            pauseWhole(draft, draft.edit(id));
        else if (command.control == Control::Resume && session.status == SessionStatus::Paused && !session.overBudget)
            resumeWhole(draft, draft.edit(id));
        else if (command.control == Control::Stop && isActive(session))
            stopWhole(draft, draft.edit(id));
        else
            continue;
        controlled.sessions.push_back(id);
    }
    controlLoneActions(draft, command.control);
    controlAutomations(draft, command.control);
    return Subject(encode(controlled));
}

Result<Subject> handle(Draft& draft, const SetBudget& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    if (const auto valid = checkBudget(command.budget); !valid)
        return valid.error();
    Session& session = **found;
    session.budget = command.budget;
    draft.log(session, EventType::BudgetSet, Severity::Info, toText(encode(command.budget))).details =
        encode(command.budget);
    if (session.overBudget) {
        session.statusReason = budgetObjection(session);
        if (session.statusReason.isEmpty())
            resumeWhole(draft, session);
    }
    return Subject(session.id);
}

void pauseBecause(Draft& draft, const SessionId& id, const QString& reason)
{
    Session& session = draft.edit(id);
    if (session.status != SessionStatus::Running)
        return;
    session.status = SessionStatus::Paused;
    session.statusReason = reason;
    draft.log(session, EventType::SessionPaused, Severity::Attention, reason).actor = engineActor;
}

void stopAgent(Draft& draft, const AgentId& id)
{
    Agent& agent = draft.edit(id);
    Session& session = draft.edit(agent.sessionId);
    const bool othersRemain = std::ranges::any_of(session.agents, [&](const QString& name) {
        return name != agent.name && !draft.find(agentIdOf(session.id, name))->endedAt;
    });
    if (!othersRemain)
        return stopWhole(draft, session);

    draft.log(session, EventType::AgentStopped, Severity::Info, agent.name).details = {{"agent", agent.name}};
    interrupt(draft, agent);
    agent.stopped = true;
    agent.endedAt = draft.now();
    if (!agent.parent.isEmpty() && !agent.isGuest())
        finishSubagent(draft, agent, Error{ErrorCode::Refused, "The operator stopped it before it had an answer."});
}

} // namespace belay::rules
