#include "app/server/attach/attached_client.h"

#include "app/platform/logging/guarded.h"
#include "models/base/text.h"

namespace belay {

AttachedClient::AttachedClient(Caller caller, std::unique_ptr<Connection> connection,
                               std::unique_ptr<http::WebSocket> socket, const http::SocketLimits& limits)
    : Subscriber(std::move(caller)),
      m_connection(std::move(connection)),
      m_channel(std::move(socket), wire::maxRequestBytes),
      m_maxBacklogBytes(limits.backlogBytes)
{
    connect(&m_channel, &wire::Channel::received, this, &AttachedClient::receive);
    connect(&m_channel.socket(), &http::WebSocket::closed, this, &QObject::deleteLater);
    QTimer::singleShot(limits.headTime, this, [this] {
        if (!m_feed)
            dismiss({ErrorCode::Timeout, "The client did not say hello in time."});
    });
}

void AttachedClient::dismiss(const Error& why)
{
    if (m_dismissal)
        return;
    m_dismissal = why;
    leaveIfIdle();
}

void AttachedClient::leaveIfIdle()
{
    if (!m_dismissal || m_running > 0)
        return;
    send(wire::pack(wire::Goodbye{*m_dismissal}));
    m_channel.socket().awaitClose();
}

void AttachedClient::yieldTo(const AttachedClient& other)
{
    if (&other != this && !m_client.isEmpty() && m_client == other.m_client
        && caller().tokenDigest == other.caller().tokenDigest)
        m_channel.socket().drop("the client has connected again");
}

void AttachedClient::receive(const QByteArray& bytes)
{
    if (m_dismissal)
        return;
    const Result<Json> envelope = wire::parseEnvelope(bytes);
    if (!envelope)
        return dismiss(envelope.error());
    if (const std::optional hello = wire::unpack<wire::Hello>(*envelope); hello && !m_feed)
        return greet(*hello);
    if (const std::optional request = wire::unpack<wire::ClientRequest>(*envelope); request && m_welcomed)
        return serve(*request);
    dismiss(
        {ErrorCode::Incompatible,
         QString("The server runs Belay %1, and cannot read what the client sent. Use the same version at both ends.")
             .arg(wire::productVersion())});
}

void AttachedClient::greet(const wire::Hello& hello)
{
    if (hello.protocol != wire::protocolVersion) {
        return dismiss({ErrorCode::Incompatible,
                        QString("The server runs Belay %1 (protocol %2), and this program is Belay %3 (protocol %4). "
                                "Upgrade %5.")
                            .arg(wire::productVersion(), QString::number(wire::protocolVersion),
                                 shortened(hello.version, 40), QString::number(hello.protocol),
                                 hello.protocol < wire::protocolVersion ? "this program" : "the server")});
    }
    m_client = hello.client;
    emit introduced(hello.work);

    m_feed = std::make_unique<EventFeed>(*m_connection, hello.after);
    connect(m_feed.get(), &EventFeed::failed, this, &AttachedClient::dismiss);
    connect(m_feed.get(), &EventFeed::caughtUp, this, &AttachedClient::welcome);
    connect(&m_channel.socket(), &http::WebSocket::drained, m_feed.get(), &EventFeed::resume);
    connect(m_feed.get(), &EventFeed::advanced, this, [this](const Update& update) {
        push(wire::pack(wire::Committed{update}));
        // Later the client needs each update's records, which cannot be read back.
        if (!m_welcomed && m_channel.socket().unsent() > feedWindowBytes)
            m_feed->hold();
    });
}

void AttachedClient::welcome()
{
    m_welcomed = true;
    if (!m_dismissal)
        send(wire::pack(wire::Welcome{m_feed->position(), m_feed->overview()}));
    connect(m_connection.get(), &Connection::streamed, this,
            [this](const std::vector<Delta>& deltas) { push(wire::pack(wire::Streamed{deltas})); });
}

void AttachedClient::serve(const wire::ClientRequest& request)
{
    forgetDeliveredReplies();
    if (m_running + std::ssize(m_undeliveredReplies) >= wire::maxRequestsInFlight) {
        const Error tooMany{ErrorCode::LimitExceeded,
                            QString("The limit is %1 unanswered requests.").arg(wire::maxRequestsInFlight)};
        return push(wire::pack(wire::Reply{request.number, {}, tooMany}));
    }

    ++m_running;
    const auto done = [this, number = request.number](Result<Json> result) { answer(number, std::move(result)); };
    if (request.id.isEmpty()) {
        Result<Query> query = wire::queryIn(request);
        const auto fetch = [&] { m_connection->fetch(*std::move(query), done); };
        return query ? guarded("a query", fetch, done) : done(query.error());
    }
    Result<Command> command = wire::commandIn(request);
    return command ? m_connection->submit(request.id, *std::move(command), done) : done(command.error());
}

void AttachedClient::answer(qint64 number, Result<Json> result)
{
    const QByteArray message =
        wire::pack(result ? wire::Reply{number, *std::move(result)} : wire::Reply{number, {}, result.error()});
    send(message);
    m_undeliveredReplies.push_back({m_sentBytes, message.size()});
    --m_running;
    leaveIfIdle();
}

/// Sends what the client did not ask for. Replies are bounded by their number, so they do not count as backlog.
void AttachedClient::push(const QByteArray& message)
{
    if (m_dismissal && m_dismissal->code == ErrorCode::Unauthorized)
        return;
    forgetDeliveredReplies();
    qint64 backlog = m_channel.socket().unsent();
    for (const SentReply& reply : m_undeliveredReplies)
        backlog -= reply.size;
    if (backlog > m_maxBacklogBytes)
        return m_channel.socket().drop("the client stopped reading");
    send(message);
}

void AttachedClient::send(const QByteArray& message)
{
    m_sentBytes += message.size();
    m_channel.send(message);
}

void AttachedClient::forgetDeliveredReplies()
{
    const qint64 delivered = m_sentBytes - m_channel.socket().unsent();
    while (!m_undeliveredReplies.empty() && m_undeliveredReplies.front().end <= delivered)
        m_undeliveredReplies.pop_front();
}

} // namespace belay
