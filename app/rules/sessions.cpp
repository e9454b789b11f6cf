#include "app/rules/sessions.h"

#include "app/rules/outcomes.h"
#include "app/rules/tokens.h"
#include "app/rules/turns.h"
#include "models/domain/text.h"

namespace belay::rules {
namespace {

Result<Session*> sessionToEdit(Draft& draft, const SessionId& id)
{
    if (!draft.find(id))
        return noSuch(id);
    return &draft.edit(id);
}

Error wrongStatus(const Session& session, const QString& verb)
{
    return {ErrorCode::Conflict,
            QString("Session %1 is %2, so it cannot be %3.").arg(session.id.text, nameOf(session.status), verb)};
}

/// The model is chosen anew for each request, so that mending the configuration mends the session.
Result<> equip(Draft& draft, Session& session, Agent& agent)
{
    const auto setup = draft.context().setup.agent(agent.name, agent.requestedModel, agent.llm);
    if (!setup)
        return setup.error();
    agent.name = setup->name;
    agent.tools = setup->tools;
    session.model = agent.model = setup->model;
    session.offline = agent.offline = setup->offline;
    return Done{};
}

void run(Session& session)
{
    session.status = SessionStatus::Running;
    session.statusReason.clear();
}

void freshStart(Agent& agent)
{
    agent.modelCalls = 0;
    agent.setbacks.clear();
}

Result<Subject> deliver(Draft& draft, Session& session, Agent& agent, const QString& text)
{
    if (text.size() > maxInputBytes)
        return Error{ErrorCode::LimitExceeded, "The message is longer than the limit of 4 MiB."};
    if (agent.queuedMessages >= maxQueuedMessages) {
        return Error{
            ErrorCode::LimitExceeded,
            QString("%1 already has the limit of %2 waiting.").arg(agent.name, counted(maxQueuedMessages, "message"))};
    }
    Message& message = draft.write(agent, MessageRole::User, text);
    message.author = draft.actor();
    message.turn = agent.turn + 1;
    ++agent.queuedMessages;
    agent.owesReply = true;

    if (session.title.isEmpty())
        session.title = shortened(startOf(text, 1000).simplified(), 80);
    session.answer.clear();
    if (session.status != SessionStatus::Paused)
        run(session);
    return Subject(session.id);
}

void beginTurn(Draft& draft, Session& session, Agent& agent)
{
    // What a person says next may well be "try that again".
    if (std::exchange(agent.queuedMessages, 0) > 0)
        freshStart(agent);
    if (const int limit = draft.context().setup.limits().modelCalls; agent.modelCalls >= limit) {
        return pauseBecause(draft, session.id,
                            QString("%1 reached the limit of %2 for one request. Resume to allow as many again.")
                                .arg(agent.name, counted(limit, "model call")));
    }
    ++agent.modelCalls;
    session.currentTurn = ++agent.turn;
    agent.thinking = true;
    agent.owesReply = false;
}

void holdWhilePaused(Draft& draft, const Session& session, const ActionId& id)
{
    const ActionRecord& record = *draft.find(id);
    const bool paused = session.status == SessionStatus::Paused;
    if (record.action.status != ActionStatus::Approved || record.action.held == paused)
        return;
    // One that is held for its source stays so until an attempt succeeds.
    if (!paused && record.failedAttempts > 0)
        return;
    Action& action = draft.edit(id).action;
    action.held = paused;
    action.note = paused ? "Its session is paused. It runs when that is resumed." : "";
}

} // namespace

Result<Subject> handle(Draft& draft, const StartSession& command)
{
    if (command.agents.size() > 1)
        return Error{ErrorCode::Invalid, "\"agents\" must hold one name: a session has one agent."};
    if (!command.agents.isEmpty()) {
        if (const auto named = checkName("An agent's", command.agents.front()); !named)
            return named.error();
    }
    Session newSession{
        .id = draft.newId<SessionId>("ses_"), .number = draft.context().nextNumber(), .createdAt = draft.now()};
    Agent newAgent{.sessionId = newSession.id,
                   .name = command.agents.value(0),
                   .requestedModel = command.model,
                   .llm = command.llm};
    if (const auto equipped = equip(draft, newSession, newAgent); !equipped)
        return equipped.error();
    newSession.agents = {newAgent.name};
    newAgent.id = agentIdOf(newSession.id, newAgent.name);

    Session& session = draft.records().sessions[newSession.id] = newSession;
    Agent& agent = draft.records().agents[newAgent.id] = newAgent;
    draft
        .log(session, EventType::SessionStarted, Severity::Info,
             QString("%1 with %2").arg(agent.name, agent.offline ? "the offline model" : agent.model))
        .details = {{"agent", agent.name}, {"model", agent.model}};
    if (command.prompt.trimmed().isEmpty())
        return Subject(session.id);
    return deliver(draft, session, agent, command.prompt);
}

Result<Subject> handle(Draft& draft, const SendMessage& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    if (command.text.trimmed().isEmpty())
        return Error{ErrorCode::Invalid, "\"text\" must not be empty."};
    Session& session = **found;
    Agent& agent = draft.edit(agentsOf(session).front());
    if (!draft.records().isLive(session)) {
        if (const auto equipped = equip(draft, session, agent); !equipped)
            return equipped.error();
    }
    draft.log(session, EventType::MessageSent, Severity::Info, "to " + agent.name);
    return deliver(draft, session, agent, command.text);
}

Result<Subject> handle(Draft& draft, const PauseSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (session.status != SessionStatus::Running)
        return wrongStatus(session, "paused");
    session.status = SessionStatus::Paused;
    session.statusReason = QString("Paused by %1.").arg(draft.actor());
    draft.log(session, EventType::SessionPaused, Severity::Info, session.statusReason);
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const ResumeSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (session.status == SessionStatus::Running && draft.context().dormant)
        return Subject(session.id);
    if (session.status != SessionStatus::Paused && session.status != SessionStatus::Failed)
        return wrongStatus(session, "resumed");

    for (const AgentId& id : agentsOf(session)) {
        Agent& agent = draft.edit(id);
        agent.modelCalls = 0;
        if (session.status != SessionStatus::Failed)
            continue;
        if (const auto equipped = equip(draft, session, agent); !equipped)
            return equipped.error();
    }
    run(session);
    draft.log(session, EventType::SessionResumed, Severity::Info, QString("after turn %1").arg(session.currentTurn));
    return Subject(session.id);
}

Result<Subject> handle(Draft& draft, const StopSession& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (session.status == SessionStatus::Completed || session.status == SessionStatus::Stopped)
        return wrongStatus(session, "stopped");
    session.status = SessionStatus::Stopped;
    session.statusReason = QString("Stopped by %1.").arg(draft.actor());
    draft.log(session, EventType::SessionStopped, Severity::Info, session.statusReason);

    for (const AgentId& id : agentsOf(session)) {
        Agent& agent = draft.edit(id);
        agent.thinking = false;
        for (const OpenCall& open : std::vector(agent.calls)) {
            if (open.actionId.isEmpty())
                answerCall(draft, agent, open.call.id, "Cancelled: the operator stopped the session.", "cancelled")
                    .isError = true;
            else if (draft.find(open.actionId)->action.status != ActionStatus::Executing)
                withdraw(draft, draft.edit(open.actionId), sessionStoppedNote);
            // An execution under way cannot be taken back, so its call waits for the true outcome.
        }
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

void settle(Draft& draft, const SessionId& id)
{
    Session& session = draft.edit(id);
    session.updatedAt = draft.now();
    session.pendingActions.clear();
    bool stepsDue = false;
    bool finished = true;
    for (const AgentId& agentId : agentsOf(session)) {
        const Agent* agent = draft.find(agentId);
        if (session.status == SessionStatus::Running && agent->owesReply && !agent->thinking && agent->calls.empty()) {
            beginTurn(draft, session, draft.edit(agentId));
            agent = draft.find(agentId);
        }
        finished = finished && !agent->thinking && !agent->owesReply && agent->calls.empty();
        stepsDue = stepsDue || agent->thinking;
        for (const OpenCall& open : agent->calls) {
            if (open.actionId.isEmpty()) {
                stepsDue = true;
                continue;
            }
            holdWhilePaused(draft, session, open.actionId);
            const Action& action = draft.find(open.actionId)->action;
            if (action.status == ActionStatus::Proposed)
                session.pendingActions.push_back(action.id);
            else if (!action.held)
                stepsDue = true;
        }
    }
    if (session.status == SessionStatus::Running && finished) {
        session.status = SessionStatus::Completed;
        draft
            .log(session, EventType::SessionCompleted, Severity::Success,
                 "after " + counted(session.currentTurn, "turn"))
            .actor = session.agents.front();
    }
    session.working = session.status == SessionStatus::Running && stepsDue;
}

} // namespace belay::rules
