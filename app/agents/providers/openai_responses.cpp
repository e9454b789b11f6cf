#include "app/agents/providers/dialect.h"

namespace belay {
namespace {

Json functionCallItem(const ToolCall& call)
{
    return {
        {"type", "function_call"}, {"call_id", call.id}, {"name", call.name}, {"arguments", toText(call.arguments)}};
}

void addAssistantItems(const Message& message, Json& input)
{
    const Json::array_t& replay = elementsIn(replayIn(message, ModelApi::OpenAiResponses));
    if (replay.empty() && !message.text.isEmpty())
        input.push_back({{"role", "assistant"}, {"content", message.text}});
    auto call = message.toolCalls.begin();
    for (const Json& item : replay) {
        if (member(item, "type") != "function_call") {
            input.push_back(item);
        } else if (call != message.toolCalls.end()) {
            Json repaired = functionCallItem(*call);
            if (call->problem.isEmpty() && !stringIn(member(item, "arguments")).isEmpty())
                repaired.erase("arguments");
            input.push_back(item);
            input.back().update(repaired);
            ++call;
        }
    }
    for (; call != message.toolCalls.end(); ++call)
        input.push_back(functionCallItem(*call));
}

void readResponsesUsage(const Json& counts, Draft& draft)
{
    if (!counts.is_object())
        return;
    const Json& details = member(counts, "input_tokens_details");
    draft.usage = {.inputTokens = countIn(member(counts, "input_tokens")),
                   .outputTokens = countIn(member(counts, "output_tokens")),
                   .cacheReadTokens = countIn(member(details, "cached_tokens")),
                   .cacheWriteTokens = countIn(member(details, "cache_write_tokens"))};
}

void readStatus(const Json& response, Draft& draft)
{
    const Json& status = member(response, "status");
    const QString reason = stringIn(member(member(response, "incomplete_details"), "reason"));
    draft.endingDetail = reason.isEmpty() ? stringIn(status) : reason;
    if (status == "failed")
        draft.error =
            member(response, "error").empty() ? Json{{"message", "The response failed."}} : member(response, "error");
    else if (status == "completed")
        draft.ending = Ending::Complete;
    else if (reason == "max_output_tokens")
        draft.ending = Ending::OutOfTokens;
    else if (reason == "content_filter")
        draft.ending = Ending::Refused;
    else if (status == "incomplete" || status == "cancelled")
        draft.ending = Ending::Other;
}

/// Strict mode, which is the default here, would make every optional parameter required.
Json responsesTool(const ToolSpec& tool)
{
    return {{"type", "function"},
            {"name", tool.name},
            {"description", tool.description},
            {"parameters", tool.inputSchema},
            {"strict", false}};
}

/// Deltas only show progress: the reply is made of the finished items.
class ResponsesDialect : public Dialect
{
public:
    QByteArray body(const ProviderConfig& provider, const ModelRequest& request, const WireTools& tools) override
    {
        Json input = Json::array();
        for (const Message& message : request.messages) {
            if (message.role == MessageRole::Assistant)
                addAssistantItems(message, input);
            else if (message.role == MessageRole::Tool)
                input.push_back(
                    {{"type", "function_call_output"}, {"call_id", message.callId}, {"output", flaggedText(message)}});
            else
                input.push_back({{"role", "user"}, {"content", message.text}});
        }
        Json body{{"model", modelName(request)}, {"input", std::move(input)}, {"stream", true}, {"store", false}};
        // Models that do not reason may refuse this.
        if (!modelName(request).startsWith("gpt-4") && !request.compromises.withoutReasoning)
            body["include"].push_back("reasoning.encrypted_content");
        if (!provider.reasoningEffort.isEmpty())
            body["reasoning"]["effort"] = provider.reasoningEffort;
        if (!request.system.isEmpty())
            body["instructions"] = request.system;
        if (provider.maxOutputTokens)
            body["max_output_tokens"] = *provider.maxOutputTokens;
        if (!request.conversation.isEmpty())
            body["prompt_cache_key"] = cacheKey(request);
        return tools.addedTo(body, responsesTool);
    }

    void readEvent(const Json& event, Draft& draft) override
    {
        const Json& type = member(event, "type");
        if (type == "response.output_text.delta" || type == "response.refusal.delta") {
            addText(draft, member(event, "delta"));
        } else if (type == "response.output_item.done") {
            m_items.push_back(member(event, "item"));
            m_itemBytes += toBytes(m_items.back()).size();
            draft.size = std::max(draft.size, m_itemBytes);
        } else if (type == "response.completed" || type == "response.incomplete" || type == "response.failed") {
            readDocument(member(event, "response"), draft);
            draft.closed = true;
        } else if (type == "error") {
            draft.error = event;
        }
    }

    void readDocument(const Json& response, Draft& draft) override
    {
        if (const Json::array_t& output = elementsIn(member(response, "output")); !output.empty())
            m_items = output;
        QString text;
        draft.size = 0;
        for (const Json& item : m_items) {
            const Json& type = member(kept(draft, item), "type");
            if (type == "function_call") {
                addCall(draft, member(item, "call_id"), member(item, "name"));
                draft.calls.back().arguments = argumentsIn(member(item, "arguments"));
            } else if (type == "message") {
                for (const Json& part : elementsIn(member(item, "content")))
                    text += stringIn(member(part, "text")) + stringIn(member(part, "refusal"));
            }
        }
        if (!text.isEmpty())
            draft.text = text;
        readResponsesUsage(member(response, "usage"), draft);
        readStatus(response, draft);
    }

    /// The server stores nothing, so it needs the items back, all or none: it refuses reasoning without the item that
    /// followed it, and the reverse.
    [[nodiscard]] Json replay(const Draft& draft) const override
    {
        const auto isReasoning = [](const Json& item) { return member(item, "type") == "reasoning"; };
        bool isNeeded = false;
        for (const Json& item : m_items) {
            if (!item.is_object() || (isReasoning(item) && !member(item, "encrypted_content").is_string()))
                return nullptr;
            isNeeded = isNeeded || isReasoning(item) || member(item, "phase").is_string();
        }
        if (!isNeeded || draft.ending != Ending::Complete || isReasoning(m_items.back()))
            return nullptr;
        return m_items;
    }

private:
    Json::array_t m_items;
    qint64 m_itemBytes = 0;
};

} // namespace

std::unique_ptr<Dialect> responsesDialect()
{
    return std::make_unique<ResponsesDialect>();
}

} // namespace belay
