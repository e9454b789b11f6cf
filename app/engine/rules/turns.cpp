#include "app/engine/rules/turns.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/coordination.h"
#include "app/engine/rules/crews.h"
#include "app/engine/rules/discussion.h"
#include "models/base/codec.h"
#include "models/base/text.h"

namespace belay::rules {
namespace {

constexpr qsizetype maxAnswerLength = 100'000;

Agent* agentThinking(Draft& draft, const TurnId& id)
{
    const Agent* agent = draft.find(id.agent);
    return agent && agent->turn == id.turn && agent->thinking ? &draft.edit(id.agent) : nullptr;
}

void failAgent(Draft& draft, Agent& agent, const Error& error)
{
    draft.write(agent, MessageRole::Notice, error.message).isError = true;
    // One with calls set aside cannot end, so it fails with its session and is resumed with that.
    if (!agent.parent.isEmpty() && agent.calls.empty()) {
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

/// Calls that were set aside have yet to be dealt with, so it only answers a question about a card.
bool isInterim(const Agent& agent)
{
    return !agent.calls.empty() || agent.owesReply;
}

void recordReply(Draft& draft, const Agent& agent, const ModelReply& reply)
{
    const QString model = reply.fallbackModel.isEmpty() ? agent.model : reply.fallbackModel;
    const bool offline = model.section('/', 0, 0) == "mock";
    const Usage usage = priced(reply.usage, offline ? Price{} : draft.context().setup.priceOf(model));
    Session& session = draft.edit(agent.sessionId);
    session.usage += usage;

    Message& message = draft.write(agent, MessageRole::Assistant, reply.text);
    message.shared = session.crew && agent.parent.isEmpty() && reply.toolCalls.empty() && !isInterim(agent);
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
    takeAnswerForCards(draft, *agent, *input.reply);
    if (input.reply->toolCalls.empty() && !isInterim(*agent))
        takeAnswer(draft, *agent, input.reply->text);
    for (const ToolCall& call : input.reply->toolCalls)
        openCall(draft, *agent, {call});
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

} // namespace belay::rules
