#include "app/engine/rules/settle.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/chains.h"
#include "app/engine/rules/control.h"
#include "app/engine/rules/crews.h"
#include "app/engine/rules/execution.h"
#include "app/engine/rules/guests.h"
#include "app/engine/rules/roster.h"
#include "app/engine/rules/waiting.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

bool speaksInTurn(const Session& session, const Agent& agent)
{
    return session.crew && agent.parent.isEmpty();
}

bool wantsTurn(const Session& session, const Agent& agent)
{
    const bool hasMail =
        speaksInTurn(session, agent) ? agent.isBusy() && isAskedAboutCard(agent) : !agent.inbox.empty();
    return !agent.endedAt && !agent.isRoutine && (agent.owesReply || hasMail);
}

bool isFromPerson(const Queued& queued)
{
    return queued.origin == Origin::Operator || queued.origin == Origin::Command;
}

/// Moves out of the inboxes what the agent's next call carries.
std::vector<Queued> takeMail(Draft& draft, const Session& session, Agent& agent)
{
    if (!speaksInTurn(session, agent))
        return std::exchange(agent.inbox, {});

    std::vector<Queued> mail;
    const auto take = [&mail](std::vector<Queued>& inbox, Origin origin, std::size_t most) {
        const std::size_t limit = mail.size() + most;
        std::erase_if(inbox, [&](const Queued& queued) {
            const bool taken = queued.origin == origin && mail.size() < limit;
            if (taken)
                mail.push_back(queued);
            return taken;
        });
    };
    // Messages to the whole crew wait in the main agent's inbox for whoever speaks next.
    take(draft.edit(agentIdOf(session.id, session.agents.front())).inbox, Origin::Operator, maxQueuedMessages);
    for (const Origin origin : {Origin::Agent, Origin::Question, Origin::Result})
        take(agent.inbox, origin, agent.inbox.size());
    take(agent.inbox, Origin::Command, agent.modelCalls == 0 ? 1 : 0);
    return mail;
}

void beginTurn(Draft& draft, Session& session, Agent& agent)
{
    if (const QString objection = budgetObjection(session); !objection.isEmpty()) {
        pauseBecause(draft, session.id, objection);
        session.overBudget = true;
        return;
    }
    if (const QString objection = requestObjection(session, draft.context().setup.limits()); !objection.isEmpty())
        return pauseBecause(draft, session.id, objection);
    if (!speaksInTurn(session, agent) && std::ranges::any_of(agent.inbox, isFromPerson))
        agent.modelCalls = 0;
    if (const int limit = draft.context().setup.limits().modelCalls; agent.modelCalls >= limit) {
        return pauseBecause(draft, session.id,
                            QString("%1 reached the limit of %2 for one request. Resume to allow as many again.")
                                .arg(agent.name, counted(limit, "model call")));
    }

    setCallsAside(draft, agent);
    const std::vector<Queued> mail = takeMail(draft, session, agent);
    // What a person says may well be "try that again".
    if (std::ranges::any_of(mail, isFromPerson))
        agent.setbacks.clear();
    ++agent.modelCalls;
    agent.turn = ++session.currentTurn;
    agent.thinking = true;
    agent.owesReply = false;
    for (const Queued& queued : mail)
        deliver(draft, agent, queued);
}

void holdWhilePaused(Draft& draft, const Agent& agent, const ActionId& id)
{
    const ActionRecord& record = *draft.find(id);
    const bool paused = draft.records().isPaused(agent);
    if (record.action.status != ActionStatus::Approved || isHeld(record.action.phase) == paused
        || record.action.phase == Phase::HandedOver)
        return;
    // One that is held for its source stays so until an attempt succeeds.
    if (!paused && record.failedAttempts > 0)
        return;
    Action& action = draft.edit(id).action;
    setHeld(action, paused);
    action.note = paused ? "Its agent is paused. It runs when that is resumed." : "";
}

} // namespace

void settle(Draft& draft, const SessionId& id)
{
    Session& session = draft.edit(id);
    const auto isRunning = [&session] { return session.status == SessionStatus::Running; };
    if (session.crew && isRunning())
        passTheFloor(draft, session);
    if (session.firing)
        advanceChain(draft, session);

    bool finished =
        session.guest ? settleGuest(draft, session) : !hasSpeechesLeft(session) && !hasStepsLeft(draft, session);
    const std::vector<AgentId> agents = agentsOf(session);
    for (const AgentId& agentId : agents) {
        endWatches(draft, agentId);
        const Agent& agent = *draft.find(agentId);
        const bool wanted = wantsTurn(session, agent);
        finished = finished && !wanted && !agent.isBusy();
        if (wanted && isRunning() && !agent.thinking && callsAllowTurn(agent) && !draft.records().isPaused(agent))
            beginTurn(draft, session, draft.edit(agentId));
    }
    // Apart, since beginning a turn may have paused the session.
    for (const AgentId& agentId : agents) {
        const Agent& agent = *draft.find(agentId);
        for (const OpenCall& open : agent.calls) {
            if (!open.actionId.isEmpty())
                holdWhilePaused(draft, agent, open.actionId);
        }
    }
    if (isRunning() && finished) {
        session.status = SessionStatus::Completed;
        draft
            .log(session, EventType::SessionCompleted, Severity::Success,
                 session.guest ? "it has left" : "after " + counted(session.currentTurn, "turn"))
            .actor = session.agents.front();
    }
    if (session.firing)
        concludeRun(draft, session);
    describeWork(draft.records(), session, draft.now());
}

Result<> handle(Draft& draft, const SessionReviewed& input)
{
    if (draft.find(input.id))
        draft.edit(input.id);
    return Done{};
}

void deliver(Draft& draft, const Agent& agent, const Queued& queued)
{
    draft.change().deliver(queued.seq, agent.turn);
    if (isFromPerson(queued)) {
        // A whole crew hears what is said to it.
        const bool toAll = queued.origin == Origin::Operator;
        for (const QString& name : toAll ? draft.find(agent.sessionId)->agents : QStringList{agent.name}) {
            Agent& hearer = draft.edit(agentIdOf(agent.sessionId, name));
            hearer.requestedBy = queued.author;
            hearer.request = queued.start;
            // A command steers the request that is under way.
            if (toAll || hearer.requestSeq == 0)
                hearer.requestSeq = queued.seq;
        }
    }
    // About a card that has ended meanwhile, the answer is only in the transcript.
    if (const ActionRecord* card = draft.find(queued.card); card && isOpen(card->action.status)) {
        std::vector<ActionId>& answering = draft.edit(agent.id).answering;
        std::erase(answering, queued.card);
        answering.push_back(queued.card);
    }
    if (queued.origin == Origin::Command) {
        draft.log(agent, EventType::CommandDelivered, Severity::Info, QString("at turn %1").arg(agent.turn)).details = {
            {"agent", agent.name}, {"message", queued.seq}, {"turn", agent.turn}};
    }
}

} // namespace belay::rules
