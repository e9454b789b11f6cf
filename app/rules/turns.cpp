#include "app/rules/turns.h"

#include "app/rules/budget.h"
#include "app/rules/control.h"
#include "app/rules/coordination.h"
#include "app/rules/crews.h"
#include "app/rules/proposals.h"
#include "models/domain/codec.h"
#include "models/domain/digest.h"
#include "models/domain/text.h"

namespace belay::rules {
namespace {

constexpr int maxCallsPerTurn = 250;
constexpr int setbacksBeforePause = 3;
constexpr std::size_t maxSetbacks = 200;
constexpr qsizetype maxAnswerLength = 100'000;

Agent* agentThinking(Draft& draft, const TurnId& id)
{
    const Agent* agent = draft.find(id.agent);
    return agent && agent->turn == id.turn && agent->thinking ? &draft.edit(id.agent) : nullptr;
}

auto findCall(auto& calls, const QString& callId)
{
    return std::ranges::find(calls, callId, [](const OpenCall& open) { return open.call.id; });
}

Agent* agentCalling(Draft& draft, const TurnId& id, const QString& callId)
{
    const Agent* agent = draft.find(id.agent);
    if (!agent || agent->turn != id.turn)
        return nullptr;
    const auto open = findCall(agent->calls, callId);
    return open != agent->calls.end() && !open->isWaiting() ? &draft.edit(id.agent) : nullptr;
}

void logCall(Draft& draft, const Agent& agent, const QString& tool, const Result<ToolOutput>& output,
             Milliseconds duration)
{
    // An error's text stays in the transcript, which can be erased: it may quote data.
    const QString name = shortened(tool, 128);
    draft
        .log(agent, EventType::ToolCalled, output ? Severity::Info : Severity::Attention,
             output ? name + ": " + output->summary : name + " failed")
        .details = {{"tool", name}, {"ok", output.ok()}, {"duration_ms", duration.count()}};
}

void failCall(Draft& draft, Agent& agent, const QString& callId, const Error& error, Milliseconds duration = {})
{
    const ToolCall call = findCall(agent.calls, callId)->call;
    logCall(draft, agent, call.name, error, duration);
    Message& result = answerCall(draft, agent, callId, error.message, shortened(error.message.simplified(), 200));
    result.isError = true;
    result.duration = duration;

    const QString digest = digestOf(toBytes(Json::array({call.name, call.arguments, error.message})));
    if (noteSetback(agent, digest, {}).times >= setbacksBeforePause) {
        pauseBecause(
            draft, agent.sessionId,
            QString("%1 is looping: the same call to %2 keeps failing in the same way. Send it a hint, then resume.")
                .arg(agent.name, shortened(call.name, 128)));
    }
}

std::optional<Error> reasonNotToRun(const Agent& agent, const ToolCall& call)
{
    if (!call.problem.isEmpty())
        return Error{ErrorCode::Invalid, call.problem};
    if (!agent.tools.contains(call.name)) {
        return Error{ErrorCode::Forbidden,
                     QString("Refused: you were not given the tool \"%1\". Your tools are %2.")
                         .arg(shortened(call.name, 128), agent.tools.join(", "))};
    }
    if (std::ssize(agent.calls) > maxCallsPerTurn)
        return Error{ErrorCode::LimitExceeded,
                     QString("Not run: a turn may hold at most %1 calls.").arg(maxCallsPerTurn)};
    return std::nullopt;
}

void failAgent(Draft& draft, Agent& agent, const Error& error)
{
    draft.write(agent, MessageRole::Notice, error.message).isError = true;
    if (!agent.parent.isEmpty()) {
        agent.failed = true;
        return finishSubagent(draft, agent, error);
    }
    agent.owesReply = true;
    Session& session = draft.edit(agent.sessionId);
    session.status = SessionStatus::Failed;
    session.statusReason = error.message;
    draft.log(agent, EventType::SessionFailed, Severity::Danger, error.message).details = {
        {"code", nameOf(error.code)}};
}

void recordReply(Draft& draft, const Agent& agent, const ModelReply& reply)
{
    const QString model = reply.fallbackModel.isEmpty() ? agent.model : reply.fallbackModel;
    const bool offline = model.section('/', 0, 0) == "mock";
    const Usage usage = priced(reply.usage, offline ? Price{} : draft.context().setup.priceOf(model));
    Session& session = draft.edit(agent.sessionId);
    session.usage += usage;

    Message& message = draft.write(agent, MessageRole::Assistant, reply.text);
    message.shared = session.crew && agent.parent.isEmpty() && reply.toolCalls.empty();
    message.toolCalls = reply.toolCalls;
    message.providerData = reply.providerData;
    message.model = model;
    message.offline = offline;
    Json details{{"model", model}, {"turn", agent.turn}, {"usage", encode(usage)}};
    if (message.shared)
        details["speech"] = message.seq;
    if (!reply.notice.isEmpty())
        draft.write(agent, MessageRole::Notice, reply.notice);
    const QString content = reply.toolCalls.empty() ? "an answer" : counted(std::ssize(reply.toolCalls), "tool call");
    draft
        .log(agent, EventType::ModelReplied, Severity::Info,
             QString("turn %1, %2").arg(QString::number(agent.turn), content))
        .details = details;
}

void takeAnswer(Draft& draft, Agent& agent, const QString& text)
{
    if (!agent.parent.isEmpty()) {
        // With something still in its inbox, it takes another turn first.
        if (agent.inbox.empty())
            finishSubagent(draft, agent, text);
        return;
    }
    Session& session = draft.edit(agent.sessionId);
    session.answer = startOf(text, maxAnswerLength);
    if (session.crew)
        endSpeech(draft, session, agent);
}

void openCall(Draft& draft, Agent& agent, const ToolCall& call)
{
    agent.calls.push_back({call});
    if (const auto refusal = reasonNotToRun(agent, call))
        return failCall(draft, agent, call.id, *refusal);
    if (!isCoordinationTool(call.name))
        return;
    const Result<std::optional<ToolOutput>> output = coordinate(draft, agent, agent.calls.back());
    if (!output)
        return failCall(draft, agent, call.id, output.error());
    const ToolOutput result = output->value_or(ToolOutput{.summary = "started"});
    logCall(draft, agent, call.name, result, {});
    if (*output)
        answerCall(draft, agent, call.id, result.text, result.summary);
}

} // namespace

Result<> handle(Draft& draft, const ModelAnswered& input)
{
    Agent* agent = agentThinking(draft, input.id);
    if (!agent)
        return Done{};
    agent->thinking = false;
    if (!input.reply) {
        failAgent(draft, *agent, input.reply.error());
        return Done{};
    }
    recordReply(draft, *agent, *input.reply);
    if (input.reply->toolCalls.empty())
        takeAnswer(draft, *agent, input.reply->text);
    for (const ToolCall& call : input.reply->toolCalls)
        openCall(draft, *agent, call);
    return Done{};
}

Result<> handle(Draft& draft, const ModelRetried& input)
{
    if (const Agent* agent = agentThinking(draft, input.id)) {
        draft.write(*agent, MessageRole::Notice, input.notice);
        draft.log(*agent, EventType::ModelRetried, Severity::Attention, input.notice);
    }
    return Done{};
}

Result<> handle(Draft& draft, const ToolAnswered& input)
{
    Agent* agent = agentCalling(draft, input.id, input.callId);
    if (!agent)
        return Done{};
    if (!input.output) {
        failCall(draft, *agent, input.callId, input.output.error(), input.duration);
        return Done{};
    }
    logCall(draft, *agent, findCall(agent->calls, input.callId)->call.name, input.output, input.duration);
    answerCall(draft, *agent, input.callId, input.output->text, input.output->summary).duration = input.duration;
    return Done{};
}

Result<> handle(Draft& draft, const CallPreviewed& input)
{
    Agent* agent = agentCalling(draft, input.id, input.callId);
    if (!agent)
        return Done{};

    const QString effect = effectOf(input.proposal);
    if (std::ranges::find(agent->setbacks, effect, &Setback::digest) == agent->setbacks.end()) {
        const Action origin{.reason = input.reason, .sessionId = agent->sessionId, .proposedBy = agent->path.join('/')};
        const Action& action =
            addProposal(draft, input.proposal, {.action = origin, .agentId = agent->id}, origin.proposedBy).action;
        awaitAction(draft, *agent, *findCall(agent->calls, input.callId), action, "Proposed");
        return Done{};
    }

    const Setback rejection = noteSetback(*agent, effect, {});
    draft.log(*agent, EventType::ProposalRepeated, Severity::Attention, input.proposal.action + ": already rejected");
    answerCall(
        draft, *agent, input.callId,
        QString("The operator has already rejected this same proposal, so it was not shown again. %1 Do not repeat it.")
            .arg(rejection.reason.isEmpty() ? "No reason was given." : "The reason: \"" + rejection.reason + "\"."),
        "already rejected")
        .isError = true;
    if (rejection.times >= setbacksBeforePause) {
        pauseBecause(
            draft, agent->sessionId,
            QString("%1 keeps proposing a change that was rejected (%2). Tell it what to do instead, then resume.")
                .arg(agent->name, input.proposal.action));
    }
    return Done{};
}

Message& answerCall(Draft& draft, Agent& agent, QString callId, const QString& text, const QString& summary)
{
    const auto open = findCall(agent.calls, callId);
    Message& message = draft.write(agent, MessageRole::Tool, text);
    message.callId = std::move(callId);
    message.tool = open->call.name;
    message.actionId = open->actionId;
    message.summary = summary;
    agent.calls.erase(open);
    agent.owesReply = true;
    return message;
}

void awaitAction(Draft& draft, const Agent& agent, OpenCall& open, const Action& action, const QString& notice)
{
    open.actionId = action.id;
    open.call.arguments = Json::object();
    Message& message =
        draft.write(agent, MessageRole::Notice, QString("%1: %2 (%3)").arg(notice, action.action, action.summary));
    message.callId = open.call.id;
    message.tool = open.call.name;
    message.actionId = action.id;
}

OpenCall& callAwaiting(Agent& agent, const ActionId& action)
{
    return *std::ranges::find(agent.calls, action, &OpenCall::actionId);
}

const Setback& noteSetback(Agent& agent, const QString& digest, const QString& reason)
{
    const auto known = std::ranges::find(agent.setbacks, digest, &Setback::digest);
    if (known != agent.setbacks.end()) {
        ++known->times;
        return *known;
    }
    if (agent.setbacks.size() >= maxSetbacks)
        agent.setbacks.erase(agent.setbacks.begin());
    agent.setbacks.push_back({digest, reason, 1});
    return agent.setbacks.back();
}

} // namespace belay::rules
