#include "app/agents/steps/conversation.h"

#include "app/agents/steps/briefing.h"

namespace belay {
namespace {

void putInTurnOrder(std::vector<Message>& messages)
{
    std::map<std::pair<int, QString>, std::size_t> callOrder;
    for (const Message& message : messages) {
        for (const ToolCall& call : message.toolCalls)
            callOrder.emplace(std::pair(message.turn, call.id), callOrder.size());
    }
    std::ranges::stable_sort(messages, {}, [&callOrder](const Message& message) {
        const bool isResult = message.role == MessageRole::Tool;
        return std::tuple(message.turn, message.role, isResult ? callOrder[{message.turn, message.callId}] : 0);
    });
}

/// Crew-mates' speeches become messages to this agent, and a cue goes wherever it speaks with nothing to answer.
std::vector<Message> asSeenBy(const Agent& agent, std::vector<Message> transcript)
{
    std::erase_if(transcript, [&agent](const Message& message) {
        return message.role == MessageRole::Notice || isQueued(message) || message.turn > agent.turn;
    });
    putInTurnOrder(transcript);

    std::vector<Message> seen;
    const auto cueIfNeeded = [&seen] {
        if (seen.empty() || seen.back().role == MessageRole::Assistant)
            seen.push_back({.text = cueToSpeak, .length = QString(cueToSpeak).size()});
    };
    for (Message& message : transcript) {
        if (message.role == MessageRole::Assistant && message.author != agent.name) {
            seen.push_back({.seq = message.seq,
                            .turn = message.turn,
                            .origin = Origin::Agent,
                            .shared = true,
                            .author = message.author,
                            .text = message.text,
                            .length = message.length});
            continue;
        }
        if (message.role == MessageRole::Assistant)
            cueIfNeeded();
        seen.push_back(std::move(message));
    }
    cueIfNeeded();
    return seen;
}

} // namespace

Result<PreparedCall> prepareCall(const CallModel& step, QList<ToolSpec> tools, const Config& config, Registry& registry,
                                 History& history, Transcripts& transcripts)
{
    const Agent& agent = step.agent;
    const auto profile = registry.get(config, agent.kind, agent.requestedModel, agent.llm);
    if (!profile)
        return profile.error();
    Result<Transcripts::Knowledge> known = transcripts.read(step, history);
    if (!known)
        return known.error();

    ModelRequest request{.model = agent.model,
                         .system = (*profile)->systemPrompt + briefing(step, known->memories),
                         .tools = std::move(tools),
                         .messages = asSeenBy(agent, std::move(known->messages)),
                         .conversation = agent.id.text,
                         .speaker = {agent.name, step.crew, agent.secret}};
    if (!agent.offline) {
        labelSenders(request.messages);
        dateRequests(request.messages, agent);
    }
    return PreparedCall{std::move(request), (*profile)->policy};
}

} // namespace belay
