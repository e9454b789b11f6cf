#include "app/tools/mcp/call.h"

#include "app/tools/mcp/client.h"

namespace belay::mcp::client {
namespace {

constexpr int maxInputRounds = 10;

void blankIn(Json& value, const QStringList& credentials)
{
    if (value.is_structured()) {
        for (Json& inner : value)
            blankIn(inner, credentials);
        return;
    }
    for (const QString& credential : credentials) {
        if (value.is_string()
            && value.get_ref<const std::string&>().find(credential.toStdString()) != std::string::npos)
            value = stringIn(value).replace(credential, "[hidden]");
    }
}

} // namespace

Call::Call(Client& client, Tool tool, Json arguments)
    : QObject(&client), m_client(client), m_tool(std::move(tool)), m_arguments(std::move(arguments))
{
    m_client.reconnectNow();
    m_client.whenSettled(this, [this] { begin(); });
}

void Call::begin()
{
    if (m_finished)
        return;
    m_peer = m_client.readyPeer();
    if (!m_peer)
        return fail({ErrorCode::Unavailable, m_client.problem()}, false);
    const Tool* current = m_client.tool(m_tool.name);
    if (!current)
        return fail({ErrorCode::NotFound, "The server no longer has this tool."}, false);
    if (*current != m_tool)
        return fail({ErrorCode::Conflict, "The server has changed this tool's definition."}, false);
    send(Json::object());
}

void Call::send(Json params)
{
    RequestOptions options{.timeout = m_client.spec().timeout,
                           .onProgress = [this](const Progress& progress) { emit progressed(progress); }};
    if (const Result<Headers> headers = parameterHeaders(m_tool.inputSchema(), m_arguments);
        headers && m_peer->isModern())
        options.headers = *headers;
    params["name"] = m_tool.name;
    params["arguments"] = m_arguments;
    ++m_rounds;
    m_request = m_peer->request("tools/call", std::move(params), std::move(options), this,
                                [this](const Peer::Answer& answer) { receive(answer); });
}

void Call::receive(const Peer::Answer& answer)
{
    if (const auto* unanswered = std::get_if<Unanswered>(&answer))
        return fail(unanswered->error, unanswered->mayHaveRun || m_rounds > 1);
    Result<Json> result = resultOf(answer);
    if (!result)
        return failAsTool(result.error().message);

    const Json& type = member(*result, "resultType");
    if (type == "input_required" && m_peer->isModern())
        return proceed(*result);
    if (!result->is_object() || (!type.is_null() && type != "complete"))
        return fail({ErrorCode::Unavailable, "The server answered with something that is not a tool's result."}, true);
    blankIn(*result, m_client.spec().credentials);
    finish({CallOutcome::Kind::Answered, *std::move(result)});
}

/// The server has put the call aside and asks for it to be continued. Belay declines every question on the way.
void Call::proceed(const Json& result)
{
    if (m_rounds == maxInputRounds)
        return failAsTool("The tool keeps asking for input, which Belay cannot give.");
    Json params = Json::object();
    for (const auto& question : member(result, "inputRequests").items()) {
        const QString method = stringIn(member(question.value(), "method"));
        if (method != "elicitation/create")
            return failAsTool(QString("The tool needs %1, which Belay does not offer.").arg(method));
        params["inputResponses"][question.key()] = {{"action", "decline"}};
    }
    if (result.contains("requestState"))
        params["requestState"] = member(result, "requestState");
    send(std::move(params));
}

void Call::cancel()
{
    if (m_peer)
        m_peer->cancel(m_request, "Cancelled.");
    fail({ErrorCode::Unavailable, "The call was cancelled."}, m_rounds > 0);
}

void Call::failAsTool(const QString& text)
{
    const Json block = {{"type", "text"}, {"text", m_client.presentable(text)}};
    finish({CallOutcome::Kind::Answered, {{"isError", true}, {"content", Json::array({block})}}});
}

void Call::fail(const Error& why, bool mayHaveRun)
{
    finish({.kind = mayHaveRun ? CallOutcome::Kind::Unknown : CallOutcome::Kind::NotSent,
            .problem = {why.code, m_client.presentable(why.message)}});
}

void Call::finish(const CallOutcome& outcome)
{
    if (std::exchange(m_finished, true))
        return;
    emit finished(outcome);
    deleteLater();
}

} // namespace belay::mcp::client
