#include "tests/support/models/streams.h"

#include "models/base/text.h"

namespace belay::test {
namespace {

constexpr auto reasoningText = "Let me think.";

/// Short pieces, as a model would produce them, but never very many.
QStringList fragmentsOf(QString text)
{
    const qsizetype size = std::max<qsizetype>(7, text.size() / 50);
    QStringList fragments;
    while (!text.isEmpty()) {
        fragments << startOf(text, size);
        text = text.sliced(fragments.last().size());
    }
    return fragments;
}

QString argumentText(const FakeCall& call)
{
    return call.arguments.is_string() ? stringIn(call.arguments) : toText(call.arguments);
}

std::string idOf(const char* prefix, int serial, std::size_t index)
{
    return prefix + std::to_string(serial) + '_' + std::to_string(index);
}

QByteArray namedEvent(const std::string& type, Json data = Json::object())
{
    data["type"] = type;
    return "event: " + QByteArray::fromStdString(type) + "\ndata: " + toBytes(data) + "\n\n";
}

FakeStream anthropicStream(const Turn& turn, const SeenRequest& request, int serial)
{
    Json message{{"id", idOf("msg_", serial, 0)}, {"type", "message"},        {"role", "assistant"},
                 {"model", request.model},        {"content", Json::array()}, {"stop_reason", nullptr}};
    const char* stop = turn.toolCalls.empty() ? "end_turn" : "tool_use";
    Json end{{"delta", {{"stop_reason", turn.reachesLimit ? "max_tokens" : stop}, {"stop_sequence", nullptr}}}};
    if (turn.reportsUsage) {
        message["usage"] = {{"input_tokens", fakeInputTokens - fakeCacheReadTokens},
                            {"cache_read_input_tokens", fakeCacheReadTokens},
                            {"cache_creation_input_tokens", 0},
                            {"output_tokens", 1}};
        end["usage"] = {{"input_tokens", nullptr}, {"output_tokens", fakeOutputTokens}};
    }

    QByteArray content = namedEvent("message_start", {{"message", message}}) + namedEvent("ping");
    int index = 0;
    const auto delta = [&](const char* type, const char* field, const QString& text) {
        QByteArray events;
        for (const QString& fragment : fragmentsOf(text))
            events +=
                namedEvent("content_block_delta", {{"index", index}, {"delta", {{"type", type}, {field, fragment}}}});
        return events;
    };
    const auto block = [&](const Json& start, const QByteArray& deltas) {
        content += namedEvent("content_block_start", {{"index", index}, {"content_block", start}}) + deltas
            + namedEvent("content_block_stop", {{"index", index}});
        ++index;
    };

    if (turn.reasons) {
        const std::string signature =
            thinkingSignature(request.body, member(request.body, "messages").size(), reasoningText);
        block({{"type", "thinking"}, {"thinking", ""}, {"signature", ""}},
              delta("thinking_delta", "thinking", reasoningText)
                  + namedEvent("content_block_delta",
                               {{"index", index}, {"delta", {{"type", "signature_delta"}, {"signature", signature}}}}));
    }
    if (!turn.text.isEmpty())
        block({{"type", "text"}, {"text", ""}}, delta("text_delta", "text", turn.text));
    for (const FakeCall& call : turn.toolCalls) {
        block({{"type", "tool_use"},
               {"id", idOf("toolu_", serial, index)},
               {"name", call.name},
               {"input", Json::object()}},
              delta("input_json_delta", "partial_json", argumentText(call)));
    }
    if (turn.delivery == Turn::Delivery::StreamError)
        return {content, namedEvent("error", {{"error", {{"type", "overloaded_error"}, {"message", "Overloaded"}}}})};
    return {content, namedEvent("message_delta", end) + namedEvent("message_stop")};
}

FakeStream chatStream(const Turn& turn, const SeenRequest& request, int serial)
{
    const auto chunk = [&](Json data) {
        data.update({{"id", idOf("chatcmpl-", serial, 0)},
                     {"object", "chat.completion.chunk"},
                     {"created", 1},
                     {"model", request.model}});
        return QByteArray("data: " + toBytes(data) + "\n\n");
    };
    const auto delta = [&](const Json& change, const Json& finish = nullptr) {
        return chunk({{"choices", Json::array({{{"index", 0}, {"delta", change}, {"finish_reason", finish}}})}});
    };

    QByteArray content = ": processing\n\n" + delta({{"role", "assistant"}, {"content", ""}});
    for (const QString& fragment : fragmentsOf(turn.reasons ? reasoningText : ""))
        content += delta({{"reasoning_content", fragment}});
    for (const QString& fragment : fragmentsOf(turn.text))
        content += delta({{"content", fragment}});
    std::size_t index = 0;
    for (const FakeCall& call : turn.toolCalls) {
        const std::string id = idOf("call_", serial, index);
        Json start{
            {"index", index}, {"id", id}, {"type", "function"}, {"function", {{"name", call.name}, {"arguments", ""}}}};
        if (turn.reasons && index == 0)
            start["extra_content"]["google"]["thought_signature"] = signatureOf(id);
        content += delta({{"tool_calls", Json::array({start})}});
        for (const QString& fragment : fragmentsOf(argumentText(call)))
            content +=
                delta({{"tool_calls", Json::array({{{"index", index}, {"function", {{"arguments", fragment}}}}})}});
        ++index;
    }
    if (turn.delivery == Turn::Delivery::StreamError)
        return {content, "data: " + errorBody(request.api, 503, "Overloaded") + "\n\n"};

    const char* stop = turn.toolCalls.empty() ? "stop" : "tool_calls";
    QByteArray ending = delta(Json::object(), turn.reachesLimit ? "length" : stop);
    if (turn.reportsUsage && member(member(request.body, "stream_options"), "include_usage") == true) {
        ending += chunk({{"choices", Json::array()},
                         {"usage",
                          {{"prompt_tokens", fakeInputTokens},
                           {"completion_tokens", fakeOutputTokens},
                           {"total_tokens", fakeInputTokens + fakeOutputTokens},
                           {"prompt_tokens_details", {{"cached_tokens", fakeCacheReadTokens}}}}}});
    }
    return {content, ending + "data: [DONE]\n\n"};
}

class ResponsesWriter
{
public:
    ResponsesWriter(const QString& model, int serial) : m_serial(serial)
    {
        m_response = {{"id", idOf("resp_", serial, 0)}, {"object", "response"},    {"created_at", 1}, {"model", model},
                      {"status", "in_progress"},        {"output", Json::array()}, {"error", nullptr}};
        write("response.created", {{"response", m_response}});
    }

    void reasoning()
    {
        Json item = open("rs_", {{"type", "reasoning"}, {"summary", Json::array()}});
        item["encrypted_content"] = signatureOf(m_itemId);
        close(item);
    }

    void message(const QString& text)
    {
        Json item = open("msg_", {{"type", "message"}, {"role", "assistant"}, {"content", Json::array()}});
        Json part{{"type", "output_text"}, {"text", ""}, {"annotations", Json::array()}};
        writeInItem("response.content_part.added", {{"content_index", 0}, {"part", part}});
        for (const QString& fragment : fragmentsOf(text))
            writeInItem("response.output_text.delta", {{"content_index", 0}, {"delta", fragment}});
        part["text"] = text;
        writeInItem("response.output_text.done", {{"content_index", 0}, {"text", text}});
        writeInItem("response.content_part.done", {{"content_index", 0}, {"part", part}});
        item["content"].push_back(part);
        item["status"] = "completed";
        close(item);
    }

    void call(const FakeCall& call)
    {
        const std::string id = idOf("call_", m_serial, index());
        Json item = open("fc_", {{"type", "function_call"}, {"call_id", id}, {"name", call.name}, {"arguments", ""}});
        for (const QString& fragment : fragmentsOf(argumentText(call)))
            writeInItem("response.function_call_arguments.delta", {{"delta", fragment}});
        item.update({{"arguments", argumentText(call)}, {"status", "completed"}});
        writeInItem("response.function_call_arguments.done", {{"name", call.name}, {"arguments", item["arguments"]}});
        close(item);
    }

    FakeStream end(const Turn& turn)
    {
        const QByteArray content = std::exchange(m_bytes, {});
        std::string status = "completed";
        if (turn.delivery == Turn::Delivery::StreamError) {
            status = "failed";
            m_response["error"] = {{"code", "server_error"}, {"message", "Overloaded"}};
        } else if (turn.reachesLimit) {
            status = "incomplete";
            m_response["incomplete_details"]["reason"] = "max_output_tokens";
        }
        if (turn.reportsUsage) {
            m_response["usage"] = {{"input_tokens", fakeInputTokens},
                                   {"input_tokens_details", {{"cached_tokens", fakeCacheReadTokens}}},
                                   {"output_tokens", fakeOutputTokens},
                                   {"total_tokens", fakeInputTokens + fakeOutputTokens}};
        }
        m_response["status"] = status;
        write("response." + status, {{"response", m_response}});
        return {content, m_bytes};
    }

private:
    [[nodiscard]] std::size_t index() const { return m_response.at("output").size(); }

    void write(const std::string& type, Json data)
    {
        data["sequence_number"] = m_sequence++;
        m_bytes += namedEvent(type, std::move(data));
    }

    void writeInItem(const std::string& type, Json data)
    {
        data.update({{"item_id", m_itemId}, {"output_index", index()}});
        write(type, std::move(data));
    }

    Json open(const char* prefix, Json item)
    {
        m_itemId = idOf(prefix, m_serial, index());
        item["id"] = m_itemId;
        write("response.output_item.added", {{"output_index", index()}, {"item", item}});
        return item;
    }

    void close(const Json& item)
    {
        write("response.output_item.done", {{"output_index", index()}, {"item", item}});
        m_response["output"].push_back(item);
    }

    int m_serial;
    int m_sequence = 0;
    std::string m_itemId;
    Json m_response;
    QByteArray m_bytes;
};

FakeStream responsesStream(const Turn& turn, const SeenRequest& request, int serial)
{
    ResponsesWriter writer(request.model, serial);
    if (turn.reasons)
        writer.reasoning();
    if (!turn.text.isEmpty())
        writer.message(turn.text);
    for (const FakeCall& call : turn.toolCalls)
        writer.call(call);
    return writer.end(turn);
}

} // namespace

FakeStream streamOf(const Turn& turn, const SeenRequest& request, int serial)
{
    if (request.api == ModelApi::Anthropic)
        return anthropicStream(turn, request, serial);
    return request.api == ModelApi::OpenAiChat ? chatStream(turn, request, serial)
                                               : responsesStream(turn, request, serial);
}

QByteArray errorBody(ModelApi api, int status, const QString& message)
{
    if (api != ModelApi::Anthropic) {
        const char* type = status >= 500 ? "server_error" : "invalid_request_error";
        return toBytes({{"error", {{"message", message}, {"type", type}, {"param", nullptr}, {"code", nullptr}}}});
    }
    const std::map<int, const char*> types{{400, "invalid_request_error"}, {401, "authentication_error"},
                                           {402, "billing_error"},         {403, "permission_error"},
                                           {404, "not_found_error"},       {413, "request_too_large"},
                                           {429, "rate_limit_error"},      {529, "overloaded_error"}};
    const char* type = types.contains(status) ? types.at(status) : "api_error";
    return toBytes({{"type", "error"}, {"error", {{"type", type}, {"message", message}}}});
}

} // namespace belay::test
