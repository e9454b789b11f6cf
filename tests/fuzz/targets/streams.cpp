#include "app/agents/providers/attempt.h"
#include "app/platform/json_rpc/json_rpc.h"
#include "app/platform/json_rpc/line_reader.h"
#include "app/platform/net/response_parser.h"
#include "models/base/codec.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

#include <QSet>

namespace belay::test {
namespace {

/// Small, so that inputs reach it.
constexpr qsizetype sizeLimit = 600;

/// Reads the bytes whole and in small pieces, as a network may bring them, and requires the same of both.
Json readAnyhow(const QByteArray& bytes, const std::function<Json(const QByteArrayList&)>& read)
{
    QByteArrayList pieces;
    for (qsizetype start = 0; start < bytes.size(); start += pieces.back().size())
        pieces << bytes.mid(start, 1 + static_cast<uchar>(bytes[start]) % 7);
    Json whole = read({bytes});
    require(whole == read(pieces), "The outcome depends on how the bytes are split.");
    return whole;
}

Json responseIn(const QByteArrayList& pieces)
{
    ResponseParser parser;
    QByteArray body;
    for (const QByteArray& piece : pieces) {
        if (!parser.feed(piece))
            return {};
        body += parser.takeBody();
    }
    if (!parser.isDone())
        return {};
    require(parser.status() >= 200, "An interim response is taken for the answer.");
    Json seen{parser.status(), body.toStdString(), parser.leavesConnectionUsable()};
    for (const auto& [name, value] : parser.headers())
        seen.push_back((name + ':' + value).toStdString());
    return seen;
}

Json eventsIn(const QByteArrayList& pieces)
{
    SseParser parser(sizeLimit);
    Json all = Json::array();
    for (const QByteArray& piece : pieces) {
        const Result<std::vector<SseEvent>> events = parser.feed(piece);
        if (!events)
            return {};
        for (const SseEvent& event : *events) {
            require(event.data.size() <= sizeLimit, "An event is past the limit.");
            all.push_back({event.name.toStdString(), event.data.toStdString()});
        }
    }
    if (!all.empty())
        all.push_back({parser.lastEventId().toStdString(), encode(parser.retry())});
    return all;
}

Json messagesIn(const QByteArrayList& pieces)
{
    mcp::LineReader reader(sizeLimit);
    Json all = Json::array();
    for (const QByteArray& piece : pieces) {
        for (const Result<QByteArray>& line : reader.feed(piece)) {
            const Result<Json> json = line ? parseJson(*line) : line.error();
            const Result<mcp::RpcMessage> message = json ? mcp::RpcMessage::fromJson(*json) : json.error();
            if (!message)
                continue;
            const QByteArray written = message->toLine();
            require(written.indexOf('\n') == written.size() - 1, "A message is not one line.");
            require(must(mcp::RpcMessage::fromJson(must(parseJson(written)))).toLine() == written,
                    "A message changes when it is passed on.");
            all.push_back(message->toJson());
        }
    }
    return all;
}

template<ModelApi api>
Json replyIn(const QByteArrayList& pieces)
{
    const ProviderConfig provider{.name = "p", .api = api};
    ModelRequest request{.model = "p/m", .tools = {{"run_sql"}}, .messages = {{.text = "Go.", .length = 3}}};
    Attempt attempt(provider, request);
    for (const QByteArray& piece : pieces) {
        if (!attempt.isOver())
            attempt.read(piece);
    }
    const Attempt::Outcome outcome = attempt.finish();
    const auto* reply = std::get_if<ModelReply>(&outcome);
    if (!reply)
        return {};

    // Whatever was accepted is stored, and goes back to the service with the next request.
    request.messages.push_back({.role = MessageRole::Assistant,
                                .text = reply->text,
                                .length = reply->text.size(),
                                .toolCalls = reply->toolCalls,
                                .model = request.model,
                                .providerData = reply->providerData});
    QSet<QString> ids;
    Json seen{reply->text, reply->notice, encode(reply->usage)};
    for (const ToolCall& call : reply->toolCalls) {
        require(call.arguments.is_object() && !call.id.isEmpty() && !ids.contains(call.id), "A call is malformed.");
        ids << call.id;
        seen.push_back({call.name, call.arguments, call.problem});
        request.messages.push_back({.role = MessageRole::Tool, .callId = call.id, .tool = call.name});
    }
    require(reply->usage.inputTokens >= 0 && reply->usage.outputTokens >= 0, "A count is negative.");
    must(parseJson(Attempt(provider, request).body(), 128));
    return seen;
}

template<Json (*read)(const QByteArrayList&)>
bool fuzzStream(const QByteArray& bytes)
{
    return !readAnyhow(bytes, read).empty();
}

} // namespace

FuzzTargets streamTargets()
{
    return {{"http_response", fuzzStream<responseIn>},
            {"sse", fuzzStream<eventsIn>},
            {"json_rpc", fuzzStream<messagesIn>},
            {"anthropic", fuzzStream<replyIn<ModelApi::Anthropic>>},
            {"chat", fuzzStream<replyIn<ModelApi::OpenAiChat>>},
            {"responses", fuzzStream<replyIn<ModelApi::OpenAiResponses>>}};
}

} // namespace belay::test
