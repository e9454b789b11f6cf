#include "app/engine/rules/chains.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/sessions.h"
#include "app/engine/rules/verdicts.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"
#include "models/records/proposal.h"

namespace belay::rules {
namespace {

/// A run's first agent holds its steps, so that they are erased with the session and reach no client.
AgentId chainHolderOf(const Session& session)
{
    return agentIdOf(session.id, session.agents.front());
}

Result<std::vector<Json>> proposalsFor(const AutomationStep& step, const Occasion& occasion)
{
    if (step.from.empty())
        return std::vector<Json>(1, step.params);
    if (occasion.items.empty() || std::ssize(occasion.items) > maxOpenCalls) {
        return Error{ErrorCode::Invalid,
                     QString("The step %1 takes parameters from new rows or from the body, which must then be a JSON "
                             "object, or a list of 1 to %2 of them.")
                         .arg(step.action, QString::number(maxOpenCalls))};
    }
    std::vector<Json> proposals;
    for (const Json& item : occasion.items) {
        Json& params = proposals.emplace_back(step.params);
        for (const auto& [parameter, key] : step.from) {
            if (!item.contains(key.toStdString())) {
                return Error{ErrorCode::Invalid,
                             QString("The step %1 takes %2 from %3, which is missing.")
                                 .arg(step.action, parameter, inQuotes(key))};
            }
            params[parameter.toStdString()] = item.at(key.toStdString());
        }
    }
    return proposals;
}

Result<std::vector<ChainStep>> chainFor(Draft& draft, const AutomationPlan& plan, const Occasion& occasion)
{
    std::vector<ChainStep> chain;
    QString data = occasion.data;
    for (const AutomationStep& step : plan.steps) {
        if (step.action.isEmpty()) {
            if (const Result<AgentSetup> setup = draft.setupOf({step.agent, step.model}); !setup)
                return setup.error();
            chain.push_back(
                {.agent = step.agent, .model = step.model, .prompt = step.prompt, .data = std::exchange(data, {})});
            continue;
        }
        Result<std::vector<Json>> proposals = proposalsFor(step, occasion);
        if (!proposals)
            return proposals.error();
        chain.push_back({.action = step.action, .proposals = *std::move(proposals)});
    }
    return chain;
}

/// All of a run's actions are proposed by one member that has the automation's name, and no model.
Result<Agent*> addMemberFor(Draft& draft, Session& session, const ChainStep& step)
{
    const QString automation = automationActor(session.firing->automation);
    const bool isRoutine = !step.action.isEmpty();
    if (isRoutine && session.agents.contains(automation))
        return &draft.edit(agentIdOf(session.id, automation));
    Result<Agent*> added =
        addAgent(draft, session, isRoutine ? automation : step.agent,
                 {.tools = {ProposeAction::name}, .requestedModel = step.model, .isRoutine = isRoutine});
    if (added) {
        (*added)->requestedBy = automation;
        session.agents << (*added)->name;
    }
    return added;
}

void failRun(Draft& draft, Session& session, const QString& reason)
{
    session.status = SessionStatus::Failed;
    session.statusReason = reason;
    // The reason may quote data, so it stays where it can be erased.
    draft.log(session, EventType::SessionFailed, Severity::Danger, "a step of its automation failed").actor =
        automationActor(session.firing->automation);
}

/// A call's id starts with the numbers of its step and of its proposal.
void proposeStep(Draft& draft, const Session& session, Agent& routine, const ChainStep& step)
{
    routine.turn = session.currentTurn;
    Message& message = draft.write(routine, MessageRole::Assistant, {});
    for (std::size_t index = 0; index < step.proposals.size(); ++index) {
        if (!step.proposals[index].is_null()) {
            message.toolCalls.push_back({QString("%1_%2_%3").arg(session.firing->step).arg(index).arg(message.seq),
                                         ProposeAction::name,
                                         {{"action", step.action}, {"params", step.proposals[index]}}});
        }
    }
    for (const ToolCall& call : std::vector(message.toolCalls))
        openCall(draft, routine, {call});
}

Result<> promptStep(Draft& draft, const Session& session, Agent& agent, const ChainStep& step, const QString& earlier)
{
    const QString automation = automationActor(session.firing->automation);
    const std::array mail{std::tuple(Origin::Outside, automation, step.data),
                          std::tuple(Origin::Agent, earlier, session.answer),
                          std::tuple(Origin::Operator, automation, step.prompt)};
    for (const auto& [origin, author, text] : mail) {
        if (text.isEmpty())
            continue;
        if (const Result<Message*> queued = enqueue(draft, agent, origin, author, text); !queued)
            return queued.error();
    }
    return Done{};
}

void beginStep(Draft& draft, Session& session)
{
    Firing& firing = *session.firing;
    const std::vector<ChainStep>& chain = draft.find(chainHolderOf(session))->chain;
    const ChainStep step = chain.at(static_cast<std::size_t>(firing.step));
    const bool followsAction = firing.step > 0 && !chain.at(static_cast<std::size_t>(firing.step - 1)).action.isEmpty();
    const QString earlier = followsAction ? automationActor(firing.automation) : agentSpokenTo(draft, session);
    const Result<Agent*> agent =
        firing.step == 0 ? &draft.edit(chainHolderOf(session)) : addMemberFor(draft, session, step);
    const Result<> begun = !agent ? agent.error()
        : step.action.isEmpty()   ? promptStep(draft, session, **agent, step, earlier)
                                  : Done{};
    if (!begun)
        return failRun(draft, session, begun.error().message);

    for (const QString& name : session.agents) {
        if (Agent& other = draft.edit(agentIdOf(session.id, name));
            &other != *agent && !other.isRoutine && !other.endedAt)
            other.endedAt = draft.now();
    }
    ++firing.step;
    session.answer.clear();
    beginRequest(session);
    if (!step.action.isEmpty())
        proposeStep(draft, session, **agent, step);
}

/// Adds a line to the session's answer, and says whether the proposal must not be made again.
bool takeResult(Draft& draft, Session& session, const QString& name, const Message& result)
{
    const ActionRecord* record = result.actionId.isEmpty() ? nullptr : draft.find(result.actionId);
    if (!record && (!result.isError || result.text.contains(changesNothing)))
        return true;
    const Action* action = record ? &record->action : nullptr;
    const QString outcome = !action                ? result.text
        : action->status == ActionStatus::Executed ? action->summary + '.'
                                                   : QString("%1. %2").arg(nameOf(action->status), action->note);
    session.answer =
        (session.answer + '\n' + (action ? action->computedTitle : name) + ": " + shortened(outcome, 500)).trimmed();
    // What follows was meant to come after this change. A person has said no, or must first find out what happened.
    const bool endsChain =
        action && (action->status == ActionStatus::Rejected || action->status == ActionStatus::Unknown);
    if (endsChain)
        draft.edit(chainHolderOf(session)).chain.resize(static_cast<std::size_t>(session.firing->step));
    return endsChain || (action && action->status == ActionStatus::Executed);
}

/// The results of an action's step are among this change's messages, since `settle` follows every input.
void takeResults(Draft& draft, Session& session)
{
    const AgentId id = agentIdOf(session.id, automationActor(session.firing->automation));
    if (const Agent* routine = draft.find(id); !routine || !routine->owesReply)
        return;
    Agent& routine = draft.edit(id);
    routine.owesReply = false;
    const auto step = [&]() -> ChainStep& {
        return draft.edit(chainHolderOf(session)).chain.at(static_cast<std::size_t>(session.firing->step - 1));
    };
    for (const Message& message : draft.change().messages) {
        const bool isResult = message.role == MessageRole::Tool && message.sessionId == session.id
            && message.agent == routine.name && message.callId.section('_', 0, 0).toInt() == session.firing->step;
        if (isResult && takeResult(draft, session, QString(step().action), message))
            step().proposals.at(message.callId.section('_', 1, 1).toULong()) = nullptr;
    }
    if (routine.calls.empty() && isActive(session) && !std::ranges::all_of(step().proposals, &Json::is_null)) {
        // So that resuming the session proposes what is left of this step.
        --session.firing->step;
        failRun(draft, session, session.answer);
    }
}

bool isBetweenSteps(const Draft& draft, const Session& session)
{
    return std::ranges::none_of(agentsOf(session), [&draft](const AgentId& id) {
        const Agent& agent = *draft.find(id);
        return agent.isBusy() || agent.paused || (!agent.endedAt && !agent.isRoutine && !agent.inbox.empty());
    });
}

/// What a rule allows a person or a group must not pass to an automation of the same name.
Result<> checkNameIsItsOwn(Draft& draft, const QString& name)
{
    const auto allowsIt = [&name](const Rule* rule) {
        return rule->decision == Verdict::Allow && rule->who.compare(name, Qt::CaseInsensitive) == 0;
    };
    const auto bearsIt = [&name](const AccessToken* token) {
        return token->role != Role::Hook && personOf(actorOf(*token)).isIn(name);
    };
    if (std::ranges::none_of(rulebookOf(draft).rules, allowsIt)
        || std::ranges::none_of(draft.records().allTokens(), bearsIt))
        return Done{};
    return Error{ErrorCode::Conflict,
                 QString("A rule allows %1, which is both this automation and a person or a group. Rename one of them.")
                     .arg(inQuotes(name))};
}

} // namespace

Result<Session*> openRun(Draft& draft, const AutomationPlan& plan, const Occasion& occasion)
{
    if (const Result<> named = checkNameIsItsOwn(draft, plan.name); !named)
        return named.error();
    Result<std::vector<ChainStep>> chain = chainFor(draft, plan, occasion);
    if (!chain)
        return chain.error();
    const bool isAsked = occasion.trigger == RunTrigger::Request || occasion.trigger == RunTrigger::Hook;
    Session run{.id = draft.newId<SessionId>("ses_"),
                .number = draft.context().nextNumber(),
                .title = plan.name,
                .status = SessionStatus::Running,
                .usage = {.cost = 0},
                .budget = plan.budget,
                .channel = automationActor(plan.name),
                .createdAt = draft.now()};
    run.firing = Firing{.automation = plan.name,
                        .trigger = occasion.trigger,
                        .by = isAsked ? draft.actor() : QString(),
                        .steps = static_cast<int>(chain->size())};
    run.startedBy = automationActor(plan.name);
    // As its group, its bare name serves a rule's `who` too.
    run.askers.push_back({run.startedBy, {plan.name}});
    // Whoever wrote the body has had a say in what is proposed.
    if (occasion.trigger == RunTrigger::Hook && draft.role() != Role::Hook)
        noteAsker(draft, run);
    // Any other who set it off cannot approve either, but is no asker, so a rule that allows the automation still fits.
    else if (isAsked)
        run.advisers = draft.person().aliases();
    const Result<Agent*> first = addMemberFor(draft, run, chain->front());
    if (!first)
        return first.error();
    (*first)->chain = *std::move(chain);
    Session& session = draft.records().sessions[(*first)->sessionId] = std::move(run);
    draft.log(session, EventType::SessionStarted, Severity::Info, "a run of " + plan.name).details = {
        {"agents", (*first)->name}, {"model", (*first)->model}};
    return &session;
}

void advanceChain(Draft& draft, Session& session)
{
    Firing& firing = *session.firing;
    const Session* earlier = draft.records().below->find(session.id);
    if (firing.ended && isActive(session) && earlier && earlier->status == SessionStatus::Failed) {
        firing.ended = firing.unread = false;
        draft.records().editAutomation(firing.automation).runs.push_back(session.id);
    }
    takeResults(draft, session);
    while (session.status == SessionStatus::Running && hasStepsLeft(draft, session) && isBetweenSteps(draft, session)
           && draft.records().automation(firing.automation).runs.front() == session.id) {
        beginStep(draft, session);
        takeResults(draft, session);
    }
}

bool hasStepsLeft(const Draft& draft, const Session& session)
{
    return session.firing && !session.firing->ended
        && session.firing->step < std::ssize(draft.find(chainHolderOf(session))->chain);
}

void concludeRun(Draft& draft, Session& session)
{
    Firing& firing = *session.firing;
    if (firing.ended || isActive(session))
        return;
    firing.ended = true;
    firing.unread = session.status == SessionStatus::Failed
        || (session.status == SessionStatus::Completed && !session.answer.isEmpty());
    noteRunEnded(draft, session);
}

QStringList remarksOnOrigin(const Session& session)
{
    if (!session.firing || session.firing->trigger != RunTrigger::Hook)
        return {};
    return {QString("It began with data from outside, which %1 sent to the hook %2.")
                .arg(session.firing->by, session.firing->automation)};
}

} // namespace belay::rules
