#include "app/agents/providers/context.h"
#include "app/agents/providers/dialect.h"
#include "models/base/digest.h"

#include <map>

namespace belay {
namespace {

/// The API requires a limit. Thinking counts towards it, and every current model allows this much.
constexpr int defaultOutputTokens = 32'000;

Json textBlock(const QString& text)
{
    return {{"type", "text"}, {"text", text}};
}

Json anthropicTool(const ToolSpec& tool)
{
    return {{"name", tool.name}, {"description", tool.description}, {"input_schema", tool.inputSchema}};
}

Json toolUseBlock(const ToolCall& call)
{
    return {{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", call.arguments}};
}

Json userBlock(const Message& message)
{
    if (message.role != MessageRole::Tool)
        return textBlock(message.text);
    Json block{{"type", "tool_result"}, {"tool_use_id", message.callId}, {"content", message.text}};
    if (message.isError)
        block["is_error"] = true;
    return block;
}

/// A thinking block is bound to everything before it, so it goes back only after the very same `prefix`.
Json assistantBlocks(const Message& message, const QString& prefix)
{
    const Json& replay = replayIn(message, ModelApi::Anthropic);
    Json blocks = Json::array();
    auto call = message.toolCalls.begin();
    if (stringIn(member(replay, "prefix")) == prefix) {
        for (const Json& block : elementsIn(member(replay, "content"))) {
            if (member(block, "type") != "tool_use")
                blocks.push_back(block);
            else if (call != message.toolCalls.end())
                blocks.push_back(toolUseBlock(*call++));
        }
    } else if (!message.text.isEmpty()) {
        blocks.push_back(textBlock(message.text));
    }
    for (; call != message.toolCalls.end(); ++call)
        blocks.push_back(toolUseBlock(*call));
    return blocks;
}

/// Marks the part that all conversations share, the end of the previous request, and the end of this one.
void markForCaching(Json& body)
{
    const Json marker{{"type", "ephemeral"}};
    if (body.contains("system"))
        body["system"].back()["cache_control"] = marker;
    Json& messages = body["messages"];
    int marked = 0;
    for (auto message = messages.rbegin(); message != messages.rend() && marked < 2; ++message) {
        if ((*message)["role"] == "user") {
            (*message)["content"].back()["cache_control"] = marker;
            ++marked;
        }
    }
}

bool isThinking(const Json& block)
{
    return member(block, "type") == "redacted_thinking"
        || (member(block, "type") == "thinking" && !stringIn(member(block, "signature")).isEmpty());
}

void readStopReason(const Json& message, Draft& draft)
{
    const QString reason = stringIn(member(message, "stop_reason"));
    if (reason.isEmpty())
        return;
    draft.endingDetail = reason;
    if (reason == "end_turn" || reason == "tool_use" || reason == "stop_sequence") {
        draft.ending = Ending::Complete;
    } else if (reason == "max_tokens" || reason == "model_context_window_exceeded") {
        draft.ending = Ending::OutOfTokens;
    } else if (reason == "refusal") {
        draft.ending = Ending::Refused;
        draft.endingDetail = stringIn(member(member(message, "stop_details"), "explanation"));
    } else {
        draft.ending = Ending::Other;
    }
}

/// Counts are running totals, and a missing one keeps its last value.
void readAnthropicUsage(const Json& counts, Draft& draft)
{
    if (!counts.is_object())
        return;
    Usage usage = draft.usage.value_or(Usage());
    const qint64 uncached =
        countIn(member(counts, "input_tokens"), usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens);
    usage.cacheReadTokens = countIn(member(counts, "cache_read_input_tokens"), usage.cacheReadTokens);
    usage.cacheWriteTokens = countIn(member(counts, "cache_creation_input_tokens"), usage.cacheWriteTokens);
    usage.outputTokens = countIn(member(counts, "output_tokens"), usage.outputTokens);
    usage.inputTokens = uncached + usage.cacheReadTokens + usage.cacheWriteTokens;
    draft.usage = usage;
}

class AnthropicDialect : public Dialect
{
public:
    QByteArray body(const ProviderConfig& provider, const ModelRequest& request, const WireTools& tools) override
    {
        Json body = Json::object();
        if (!request.system.isEmpty())
            body["system"].push_back(textBlock(request.system));
        m_prefix = digestOf(tools.addedTo(body, anthropicTool));

        Json& messages = body["messages"];
        for (const Message& message : request.messages) {
            const bool fromModel = message.role == MessageRole::Assistant;
            Json blocks = fromModel ? assistantBlocks(message, m_prefix) : Json::array({userBlock(message)});
            const char* role = fromModel ? "assistant" : "user";
            m_prefix = digestOf(m_prefix.toLatin1() + role + toBytes(blocks));
            if (messages.empty() || messages.back()["role"] != role)
                messages.push_back({{"role", role}, {"content", Json::array()}});
            for (Json& block : blocks)
                messages.back()["content"].push_back(std::move(block));
        }
        markForCaching(body);

        body["model"] = modelName(request);
        body["max_tokens"] =
            provider.maxOutputTokens.value_or(std::clamp(contextWindow(provider) / 4, 1, defaultOutputTokens));
        if (!provider.reasoningEffort.isEmpty())
            body["output_config"]["effort"] = provider.reasoningEffort;
        body["stream"] = true;
        return tools.addedTo(body, anthropicTool);
    }

    void readEvent(const Json& event, Draft& draft) override
    {
        const Json& type = member(event, "type");
        const qint64 index = countIn(member(event, "index"));
        if (type == "message_start") {
            readAnthropicUsage(member(member(event, "message"), "usage"), draft);
        } else if (type == "content_block_start") {
            startBlock(index, member(event, "content_block"), draft);
        } else if (type == "content_block_delta") {
            extendBlock(index, member(event, "delta"), draft);
        } else if (type == "message_delta") {
            m_stop = member(event, "delta");
            readAnthropicUsage(member(event, "usage"), draft);
        } else if (type == "message_stop") {
            readStopReason(m_stop, draft);
            draft.closed = true;
        }
    }

    void readDocument(const Json& document, Draft& draft) override
    {
        for (const Json& block : elementsIn(member(document, "content")))
            startBlock(std::ssize(m_blocks), block, draft);
        readAnthropicUsage(member(document, "usage"), draft);
        readStopReason(document, draft);
    }

    [[nodiscard]] Json replay(const Draft& /*draft*/) const override
    {
        Json content = Json::array();
        for (const Json& block : m_blocks) {
            const QString text = stringIn(member(block, "text"));
            if (isThinking(block))
                content.push_back(block);
            else if (member(block, "type") == "tool_use")
                content.push_back({{"type", "tool_use"}});
            else if (member(block, "type") == "text" && !text.trimmed().isEmpty())
                content.push_back(textBlock(text));
        }
        // The API refuses a message that ends with thinking, as one that was cut off may.
        while (!content.empty() && isThinking(content.back()))
            content.erase(content.size() - 1);
        if (std::none_of(content.begin(), content.end(), isThinking))
            return nullptr;
        return {{"prefix", m_prefix}, {"content", content}};
    }

private:
    struct OpenBlock
    {
        std::size_t position = 0;
        std::optional<std::size_t> call;
    };

    void startBlock(qint64 index, const Json& block, Draft& draft)
    {
        if (!block.is_object())
            return;
        OpenBlock& open = m_open[index] = {m_blocks.size()};
        m_blocks.push_back(kept(draft, block));
        if (member(block, "type") == "text") {
            draft.text += stringIn(member(block, "text"));
        } else if (member(block, "type") == "tool_use") {
            open.call = addCall(draft, member(block, "id"), member(block, "name"));
            if (!member(block, "input").empty())
                draft.calls.back().arguments = argumentsIn(member(block, "input"));
        }
    }

    void extendBlock(qint64 index, const Json& delta, Draft& draft)
    {
        const auto open = m_open.find(index);
        if (open == m_open.end())
            return;
        Json& block = m_blocks[open->second.position];
        for (const char* key : {"text", "thinking", "signature"})
            extend(draft, block, key, member(delta, key));
        draft.text += stringIn(member(delta, "text"));
        if (open->second.call)
            addArguments(draft, *open->second.call, member(delta, "partial_json"));
    }

    QString m_prefix; ///< A digest of the request so far, without its cache markers.
    std::vector<Json> m_blocks;
    std::map<qint64, OpenBlock> m_open;
    Json m_stop;
};

} // namespace

std::unique_ptr<Dialect> anthropicDialect()
{
    return std::make_unique<AnthropicDialect>();
}

} // namespace belay
