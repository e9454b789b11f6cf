#include "tests/agents/offline/conversation.h"

#include "models/base/codec.h"
#include "tests/tools/catalog/sample_data.h"

namespace belay::test {

Conversation::Conversation(Catalog catalog) : m_catalog(std::move(catalog)) { }

QString Conversation::ask(const QString& prompt)
{
    proposed.clear();
    request.messages.push_back({.role = MessageRole::User, .text = prompt});
    for (int turn = 0; turn < Limits().modelCalls; ++turn) {
        const ModelReply reply = offlineReply(request);
        request.messages.push_back({.role = MessageRole::Assistant, .text = reply.text, .toolCalls = reply.toolCalls});
        if (reply.toolCalls.empty())
            return reply.text;
        for (const ToolCall& call : reply.toolCalls) {
            if (std::ranges::find(request.tools, call.name, &ToolSpec::name) == request.tools.end())
                abortTest("The model called a tool that it was not given: " + call.name);
            const auto result =
                call.name == proposeActionTool ? decide(call) : runReadTool(m_catalog, call.name, call.arguments);
            const QString text = result ? result->text : result.error().message;
            request.messages.push_back({.role = MessageRole::Tool,
                                        .text = text.left(longestResult),
                                        .length = text.size(),
                                        .callId = call.id,
                                        .tool = call.name,
                                        .isError = !result});
        }
    }
    abortTest("The model never answered: " + prompt);
}

Result<ToolOutput> Conversation::decide(const ToolCall& call)
{
    const ProposeAction command = must(readProposeArguments(call.arguments));
    proposed.push_back(command.params);
    const Result<Proposal> proposal = m_catalog.propose(command.action, command.params);
    if (!proposal)
        return proposal.error();
    const RowChanges& changes = proposal->preview.changes;
    if (!outcome.contains("status")
        && !std::holds_alternative<execution::Written>(
            m_catalog.execute(actionFor(*proposal, randomText(12)), changes)))
        abortTest("It did not run: " + command.action);
    Json result = {{"status", "executed"},          {"action", command.action},   {"params", proposal->params},
                   {"summary", summarize(changes)}, {"changes", encode(changes)}, {"change_count", changes.size()}};
    result.update(outcome);
    return ToolOutput{toText(result)};
}

} // namespace belay::test
