#include "app/server/mcp/mcp_endpoint.h"

#include "app/platform/json_rpc/headers.h"
#include "app/platform/json_rpc/revisions.h"
#include "app/server/mcp/mcp_reply.h"
#include "app/server/mcp/revision_forms.h"
#include "app/server/mcp/tool_watch.h"

#include <QRegularExpression>

namespace belay {
namespace {

using mcp::RpcError;
using mcp::RpcMessage;

constexpr std::size_t endedSessionsKept = 1'000;
constexpr auto nameEncoding = QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals;

QByteArray newMcpSessionId(const QString& clientName)
{
    return randomText(26).toLatin1() + '.' + clientName.toUtf8().toBase64(nameEncoding);
}

/// None if the id is not one of ours.
std::optional<QString> clientOfSession(const QByteArray& sessionId)
{
    static const QRegularExpression form(R"(\A\w{26}\.[\w-]{0,400}\z)");
    if (!sessionId.isEmpty() && !form.match(QString::fromLatin1(sessionId)).hasMatch())
        return std::nullopt;
    return QString::fromUtf8(QByteArray::fromBase64(sessionId.mid(27), nameEncoding));
}

void refuseRpc(http::Exchange& exchange, int status, const Json& id, const RpcError& error)
{
    exchange.respond(http::jsonResponse(status, RpcMessage::failure(id, error).toJson()));
}

/// A proxy may route or filter by these headers, so they must say what the body does.
std::optional<RpcError> checkModernHeaders(const http::Request& request, const RpcMessage& message)
{
    std::vector<std::pair<const char*, QString>> expected{{mcp::header::method, message.method}};
    if (const Json& revision = mcp::metaIn(message.params, mcp::meta::revision); revision.is_string())
        expected.emplace_back(mcp::header::revision, stringIn(revision));
    if (message.method == "tools/call")
        expected.emplace_back(mcp::header::name, stringIn(member(message.params, "name")));
    for (const auto& [name, value] : expected) {
        if (!request.headers.contains(name) || mcp::decodeHeaderValue(request.header(name)) != value)
            return RpcError{mcp::code::headerMismatch,
                            QString("The header %1 is missing or differs from the body.").arg(name)};
    }
    return mcp::checkModern(message);
}

} // namespace

McpEndpoint::McpEndpoint(Host& host, Keyring& keyring, mcp::ServingOptions options)
    : m_host(host), m_keyring(keyring), m_options(options)
{
    connect(&keyring, &Keyring::revoked, this, [this](const QString& tokenDigest) {
        for (const auto& [key, session] : m_sessions) {
            if (key.first == tokenDigest)
                session.handler->tell(&mcp::Responder::cancel);
        }
        emit streamsEnd(tokenDigest);
    });
}

McpEndpoint::~McpEndpoint() = default;

void McpEndpoint::serve(http::Exchange& exchange, const Caller& caller, const QByteArray& body)
{
    const http::Request& request = exchange.request();
    const QByteArray sessionId = request.header(mcp::header::session);
    const std::optional<QString> clientName = clientOfSession(sessionId);
    if (!clientName || std::ranges::find(m_endedSessions, sessionId) != m_endedSessions.end())
        return refuseRpc(exchange, 404, {}, {mcp::code::invalidRequest, "There is no such session. Initialize again."});
    if (request.method == "POST")
        return post(exchange, caller, *clientName, body);
    if (sessionId.isEmpty() || request.method == "HEAD") {
        http::Response response =
            http::errorResponse(405, {ErrorCode::Invalid, "Outside a session, this route takes POST."});
        response.headers.emplace_back("Allow", "POST");
        return exchange.respond(response);
    }
    request.method == "GET" ? listen(exchange, caller, *clientName) : endSession(exchange, caller, *clientName);
}

void McpEndpoint::releaseAll()
{
    for (const auto& [key, session] : m_sessions)
        session.handler->tell(&mcp::Responder::release);
    emit streamsEnd({});
}

void McpEndpoint::post(http::Exchange& exchange, const Caller& caller, const QString& clientName,
                       const QByteArray& body)
{
    Result<Json> json = parseJson(body);
    if (!json)
        return exchange.respond(http::jsonResponse(400, mcp::unreadable(json.error())));

    const http::Request& request = exchange.request();
    const QString revision = QString::fromLatin1(request.header(mcp::header::revision));
    const Result<RpcMessage> single = RpcMessage::fromJson(*json);
    const bool isRequest = single && single->kind == RpcMessage::Kind::Request;
    const bool modern = revision == mcp::modernRevision || (isRequest && mcp::isModern(*single));
    if (modern && json->is_array())
        return refuseRpc(exchange, 400, {}, {mcp::code::invalidRequest, "This revision has no batches."});
    if (const auto fault = modern && isRequest ? checkModernHeaders(request, *single) : std::nullopt)
        return refuseRpc(exchange, 400, single->id, *fault);
    const bool begins = !modern && isRequest && single->method == "initialize";
    if (!modern && !begins && !revision.isEmpty() && !mcp::handshakeRevisions().contains(revision))
        return refuseRpc(exchange, 400, isRequest ? single->id : Json(), mcp::unsupportedRevision(revision));

    const QByteArray sessionId =
        begins ? newMcpSessionId(mcp::clientNameIn(*single)) : request.header(mcp::header::session);
    auto* reply = new McpReply(exchange, modern, begins ? sessionId : QByteArray());
    handlerFor(caller, sessionId, clientName).receive(*std::move(json), [reply, modern](mcp::Delivery& delivery) {
        // Only in the modern revision does hanging up mean to cancel.
        const auto hungUp = connect(reply, &QObject::destroyed, &delivery, [&delivery, modern](QObject* gone) {
            // Telling it may bring an answer at once, and Qt cuts these connections only after this signal.
            delivery.disconnect(gone);
            delivery.tell(modern ? &mcp::Responder::cancel : &mcp::Responder::release);
        });
        connect(&delivery, &mcp::Delivery::notified, reply, &McpReply::notify);
        connect(&delivery, &mcp::Delivery::answered, reply, [reply, hungUp](const Json& answer) {
            disconnect(hungUp);
            reply->finish(answer);
        });
    });
    dropIfIdle({caller.tokenDigest, sessionId});
}

void McpEndpoint::listen(http::Exchange& exchange, const Caller& caller, const QString& clientName)
{
    auto* reply = new McpReply(exchange, false, {});
    Connection* connection = connectAsAgent(caller).release();
    connection->setParent(reply);
    connect(new mcp::ToolWatch(*connection, mcp::guestNamed(clientName), connection), &mcp::ToolWatch::changed, reply,
            [reply] { reply->notify(RpcMessage::notification("notifications/tools/list_changed").toJson()); });
    connect(this, &McpEndpoint::streamsEnd, reply, [reply, own = caller.tokenDigest](const QString& tokenDigest) {
        if (tokenDigest.isEmpty() || tokenDigest == own)
            reply->finish({});
    });
    reply->open();
}

void McpEndpoint::endSession(http::Exchange& exchange, const Caller& caller, const QString& clientName)
{
    const QByteArray sessionId = exchange.request().header(mcp::header::session);
    m_endedSessions.push_back(sessionId);
    if (m_endedSessions.size() > endedSessionsKept)
        m_endedSessions.pop_front();
    if (const auto session = m_sessions.find({caller.tokenDigest, sessionId}); session != m_sessions.end())
        session->second.handler->tell(&mcp::Responder::hurry);
    mcp::visit(*connectAsAgent(caller), mcp::guestNamed(clientName), Presence::Gone);
    exchange.respond({200});
}

mcp::ClientHandler& McpEndpoint::handlerFor(const Caller& caller, const QByteArray& sessionId,
                                            const QString& clientName)
{
    const SessionKey key{caller.tokenDigest, sessionId};
    ClientSession& session = m_sessions[key];
    if (session.handler)
        return *session.handler;

    if (m_options.operatorTools && !m_witness)
        m_witness = m_host.connect({"server", Role::Viewer});
    const auto login = [this](const QString& token) -> Result<std::unique_ptr<Connection>> {
        const Result<Caller> holder = m_keyring.identify(token);
        if (!holder)
            return holder.error();
        return m_host.connect(holder->actor);
    };
    session.connection = connectAsAgent(caller);
    session.handler = std::make_unique<mcp::ClientHandler>(
        mcp::ClientSetup{*session.connection, m_options, login, m_witness ? *m_witness : *session.connection,
                         clientName, sessionId.isEmpty()},
        nullptr);
    connect(
        session.handler.get(), &mcp::ClientHandler::becameIdle, this, [this, key] { dropIfIdle(key); },
        Qt::QueuedConnection);
    return *session.handler;
}

void McpEndpoint::dropIfIdle(const SessionKey& key)
{
    if (const auto session = m_sessions.find(key); session != m_sessions.end() && session->second.handler->isIdle())
        m_sessions.erase(session);
}

std::unique_ptr<Connection> McpEndpoint::connectAsAgent(const Caller& caller) const
{
    Actor agent = caller.actor;
    agent.role = Role::Agent;
    return m_host.connect(agent);
}

} // namespace belay
