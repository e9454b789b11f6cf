#include "app/agents/providers/chat_calls.h"
#include "app/agents/providers/endpoint.h"

namespace belay {
namespace {

/// Gemini refuses a turn of calls that it has not signed, unless the first bears this in place of a signature.
constexpr auto standInSignature = "skip_thought_signature_validator";

Json chatTool(const ToolSpec& tool)
{
    return {{"type", "function"},
            {"function", {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.inputSchema}}}};
}

// Messages are built member by member, which takes half as long as from a list in braces.

Json chatMessage(const char* role, const QString& content)
{
    Json wire(Json::value_t::object);
    wire["role"] = role;
    wire["content"] = content;
    return wire;
}

Json chatCall(const ToolCall& call)
{
    Json wire(Json::value_t::object);
    wire["id"] = call.id;
    wire["type"] = "function";
    Json& function = wire["function"];
    function["name"] = call.name;
    function["arguments"] = toBytes(call.arguments).toStdString();
    return wire;
}

Json chatAssistantMessage(const Message& message, bool needsSignature)
{
    const Json& replay = replayIn(message, ModelApi::OpenAiChat);
    Json wire = member(replay, "message").is_object() ? member(replay, "message") : Json::object();
    wire["role"] = "assistant";
    wire["content"] = message.text;
    for (const ToolCall& call : message.toolCalls) {
        Json& calls = wire["tool_calls"];
        const Json& extra = member(member(replay, "calls"), std::to_string(calls.size()).c_str());
        calls.push_back(chatCall(call));
        if (!extra.is_null())
            calls.back()["extra_content"] = extra;
    }
    const bool isSigned = !member(replay, "calls").is_null() || wire.contains("reasoning_details");
    if (needsSignature && !isSigned && !message.toolCalls.empty())
        wire["tool_calls"][0]["extra_content"]["google"]["thought_signature"] = standInSignature;
    return wire;
}

/// Mistral's service and templates refuse a user's message straight after a tool's, as when the operator steers.
void closeToolTurn(Json& messages)
{
    if (messages.empty() || messages.back()["role"] != "tool")
        return;
    const auto caller = std::find_if(messages.rbegin(), messages.rend(),
                                     [](const Json& message) { return member(message, "role") != "tool"; });
    Json closing = {{"role", "assistant"}, {"content", "I have the results so far."}};
    // DeepSeek wants it in each of its messages.
    if (caller != messages.rend() && caller->contains("reasoning_content"))
        closing["reasoning_content"] = "";
    messages.push_back(std::move(closing));
}

Json chatMessages(const ModelRequest& request)
{
    Json messages = Json::array();
    if (!request.system.isEmpty())
        messages.push_back(chatMessage("system", request.system));
    const bool needsSignatures = request.compromises.standInSignatures || modelName(request).startsWith("gemini-");
    for (const Message& message : request.messages) {
        if (message.role == MessageRole::User)
            closeToolTurn(messages);
        if (message.role == MessageRole::Assistant)
            messages.push_back(chatAssistantMessage(message, needsSignatures));
        else if (message.role == MessageRole::Tool)
            messages.emplace_back(chatMessage("tool", flaggedText(message)))["tool_call_id"] = message.callId;
        else if (messages.empty() || messages.back()["role"] != "user")
            messages.push_back(chatMessage("user", message.text));
        else // The chat templates of many local models insist that the roles alternate.
            messages.back()["content"].get_ref<std::string&>() += "\n\n" + message.text.toStdString();
    }
    return messages;
}

void readFinishReason(const QString& reason, Draft& draft)
{
    // A later "stop" must not make a reply that was cut off look whole.
    if (reason.isEmpty() || draft.ending.value_or(Ending::Complete) != Ending::Complete)
        return;
    static const QStringList complete{"stop", "tool_calls", "function_call", "end_turn", "tool_use", "eos"};
    draft.endingDetail = reason;
    if (complete.contains(reason))
        draft.ending = Ending::Complete;
    else if (reason == "length" || reason == "max_tokens")
        draft.ending = Ending::OutOfTokens;
    else if (reason == "content_filter")
        draft.ending = Ending::Refused;
    else if (reason == "error")
        draft.error = {{"message", "The model failed while it wrote its reply."}};
    else
        draft.ending = Ending::Other;
}

void readChatUsage(const Json& counts, Draft& draft)
{
    if (!member(counts, "prompt_tokens").is_number())
        return;
    const Json& details = member(counts, "prompt_tokens_details");
    const qint64 input = countIn(member(counts, "prompt_tokens"));
    // Some servers count reasoning only in the total.
    const qint64 output =
        std::max(countIn(member(counts, "completion_tokens")), countIn(member(counts, "total_tokens")) - input);
    draft.usage = {.inputTokens = input,
                   .outputTokens = output,
                   .cacheReadTokens = countIn(member(details, "cached_tokens")),
                   .cacheWriteTokens = countIn(member(details, "cache_write_tokens"))};
}

class ChatDialect : public Dialect
{
public:
    QByteArray body(const ProviderConfig& provider, const ModelRequest& request, const WireTools& tools) override
    {
        Json body{{"model", modelName(request)},
                  {"messages", chatMessages(request)},
                  {"stream", true},
                  {"stream_options", {{"include_usage", true}}}};
        if (!provider.reasoningEffort.isEmpty())
            body["reasoning_effort"] = provider.reasoningEffort;
        // Other servers refuse or ignore OpenAI's newer fields.
        const bool isOpenAi = requestUrl(provider).host() == "api.openai.com";
        if (provider.maxOutputTokens)
            body[isOpenAi ? "max_completion_tokens" : "max_tokens"] = *provider.maxOutputTokens;
        if (isOpenAi && !request.conversation.isEmpty())
            body["prompt_cache_key"] = cacheKey(request);
        return tools.addedTo(body, chatTool);
    }

    void readEvent(const Json& event, Draft& draft) override { readChoice(event, "delta", draft); }
    void readDocument(const Json& document, Draft& draft) override { readChoice(document, "message", draft); }

    [[nodiscard]] Json replay(const Draft& /*draft*/) const override
    {
        if (m_fields.is_null() && m_callExtras.is_null())
            return nullptr;
        return {{"message", m_fields}, {"calls", m_callExtras}};
    }

private:
    void readChoice(const Json& chunk, const char* part, Draft& draft)
    {
        readChatUsage(member(chunk, "usage"), draft);
        const Json::array_t& choices = elementsIn(member(chunk, "choices"));
        if (choices.empty())
            return;
        const Json& delta = member(choices.front(), part);
        addText(draft, member(delta, "content"));
        for (const Json& piece : elementsIn(member(delta, "content")))
            addText(draft, member(piece, "text"));
        addText(draft, member(delta, "refusal"));
        readReasoning(delta, draft);
        for (const Json& call : elementsIn(member(delta, "tool_calls")))
            readCall(call, draft);
        readFinishReason(stringIn(member(choices.front(), "finish_reason")).toLower(), draft);
        if (!member(choices.front(), "error").empty())
            draft.error = member(choices.front(), "error");
    }

    void readReasoning(const Json& delta, Draft& draft)
    {
        for (const char* key : {"reasoning", "reasoning_content"})
            extend(draft, m_fields, key, member(delta, key));
        if (member(delta, "extra_content").is_object())
            m_fields["extra_content"] = kept(draft, member(delta, "extra_content"));
        for (const Json& detail : elementsIn(member(delta, "reasoning_details"))) {
            if (detail.is_object())
                readReasoningDetail(detail, draft);
        }
    }

    /// OpenRouter streams each block of reasoning in fragments, and wants the whole block back.
    void readReasoningDetail(const Json& detail, Draft& draft)
    {
        Json& details = m_fields["reasoning_details"];
        const Json& type = member(detail, "type");
        const bool continues = !details.empty() && (type == "reasoning.text" || type == "reasoning.summary")
            && member(details.back(), "type") == type && member(details.back(), "index") == member(detail, "index");
        if (!continues) {
            details.push_back(kept(draft, detail));
            return;
        }
        for (const char* key : {"text", "summary", "signature"})
            extend(draft, details.back(), key, member(detail, key));
    }

    void readCall(const Json& fragment, Draft& draft)
    {
        const std::size_t call = m_calls.add(fragment, draft);
        if (member(fragment, "extra_content").is_object())
            m_callExtras[std::to_string(call)] = kept(draft, member(fragment, "extra_content"));
    }

    ChatCalls m_calls;
    Json m_fields;     ///< Reasoning, under the names that the server gave it.
    Json m_callExtras; ///< Gemini's signatures, by the position of their call.
};

} // namespace

std::unique_ptr<Dialect> chatDialect()
{
    return std::make_unique<ChatDialect>();
}

} // namespace belay
