#include "app/agents/conversation.h"

#include "app/agents/profile.h"
#include "app/tools/tools.h"

namespace belay {

ModelRequest requestFor(const CallModel& step, std::vector<Message> transcript)
{
    std::erase_if(transcript, [&step](const Message& message) {
        return message.role == MessageRole::Notice || message.turn > step.id.turn;
    });

    std::map<std::pair<int, QString>, std::size_t> callOrder;
    for (const Message& message : transcript) {
        for (const ToolCall& call : message.toolCalls)
            callOrder.emplace(std::pair(message.turn, call.id), callOrder.size());
    }
    std::ranges::stable_sort(transcript, {}, [&callOrder](const Message& message) {
        const bool isResult = message.role == MessageRole::Tool;
        return std::tuple(message.turn, message.role, isResult ? callOrder[{message.turn, message.callId}] : 0);
    });

    std::vector<ToolSpec> tools = builtInTools();
    std::erase_if(tools, [&step](const ToolSpec& tool) { return !step.tools.contains(tool.name); });
    return {step.model, systemPrompt(step.agentName), std::move(tools), std::move(transcript), step.id.agent.text};
}

} // namespace belay
