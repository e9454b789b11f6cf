#include "app/platform/remote/remote_connection.h"

#include "models/base/back_off.h"

#include <QRandomGenerator>

namespace belay {
namespace {

constexpr Milliseconds firstBackOff(50);
constexpr Milliseconds longestBackOff(5'000);
constexpr Milliseconds longestLocalBackOff(250);
/// A live server answers within this, so the others are spared a connection.
constexpr Milliseconds headStart(150);
/// A server that has stopped answering is left for another after four of these.
constexpr Milliseconds heartbeatAmongSeveral(600);
/// One changed row can hold a blob of any size.
constexpr qsizetype maxReplyBytes = 1024 * mebibyte;

} // namespace

RemoteConnection::RemoteConnection(RemoteOptions options) : m_options(std::move(options))
{
    if (!m_options.alternatives.empty())
        m_options.heartbeat = std::min(m_options.heartbeat, heartbeatAmongSeveral);
    m_redial.setSingleShot(true);
    m_patience.setSingleShot(true);
    connect(&m_redial, &QTimer::timeout, this, &RemoteConnection::dial);
    connect(&m_patience, &QTimer::timeout, this, &RemoteConnection::losePatience, Qt::QueuedConnection);
    m_patience.start(m_options.patience);
    dial();
}

void RemoteConnection::submit(const CommandId& id, Command command, Callback<Json> done)
{
    const auto noteWork = [this, done = std::move(done)](Result<Json> record) {
        if (record && m_options.followsWorkspace) {
            const Json& session = member(*record, "session_id");
            m_work << stringIn(session.is_null() ? member(*record, "id") : session);
        }
        done(std::move(record));
    };
    m_outbox.add(wire::requestFor(id.isEmpty() ? newCommandId() : id, command), noteWork);
}

void RemoteConnection::fetch(Query query, Callback<Json> done)
{
    m_outbox.add(wire::requestFor(query), std::move(done));
}

void RemoteConnection::later(std::function<void()> work)
{
    const auto run = [this, attempt = m_attempt, work = std::move(work)] {
        if (attempt == m_attempt)
            work();
    };
    QMetaObject::invokeMethod(this, run, Qt::QueuedConnection);
}

void RemoteConnection::dial()
{
    const Result<EngineAddress> address = m_options.locate();
    if (!address)
        return later([this, why = address.error()] { lose(why); });
    m_location = address->location;
    m_outbox.expectLine();
    dialAt(*address);
    for (const EngineAddress& other : m_options.alternatives) {
        QTimer::singleShot(headStart, m_dialers.front().get(), [this, other] {
            if (!m_channel)
                dialAt(other);
        });
    }
}

void RemoteConnection::dialAt(const EngineAddress& address)
{
    const auto done = [this, location = address.location](Result<QWebSocket*> socket) {
        if (m_channel)
            return later([this] { m_dialers.clear(); });
        if (!socket)
            return noteRefusal(socket.error());
        m_location = location;
        greet(*socket);
    };
    m_dialers.push_back(std::make_unique<wire::Dialer>(address, m_options.authorities, done));
}

void RemoteConnection::noteRefusal(Error why)
{
    // A workspace's address may be left over from an engine that has gone, so no refusal there is final.
    if (m_options.followsWorkspace && why.code != ErrorCode::Storage)
        why.code = ErrorCode::Disconnected;
    // What a server has said tells more than another's silence.
    m_refusals.insert(why.code == ErrorCode::Disconnected ? m_refusals.end() : m_refusals.begin(), why);
    if (m_refusals.size() > m_options.alternatives.size())
        later([this, chief = m_refusals.front()] { lose(chief); });
}

bool RemoteConnection::expectsSuccessor() const
{
    return m_options.followsWorkspace || !m_options.alternatives.empty();
}

void RemoteConnection::greet(QWebSocket* socket)
{
    m_channel =
        std::make_unique<wire::Channel>(std::make_unique<http::WebSocket>(socket, m_options.heartbeat), maxReplyBytes);
    connect(m_channel.get(), &wire::Channel::received, this,
            [this](const QByteArray& bytes) { later([this, bytes] { receive(bytes); }); });
    connect(&m_channel->socket(), &http::WebSocket::closed, this, [this](const QString& reason) {
        const QString message = QString("Lost the connection to %1: %2.").arg(m_location, reason);
        later([this, message] { lose({ErrorCode::Disconnected, message}); });
    });
    m_channel->send(
        wire::pack(wire::Hello{wire::protocolVersion, wire::productVersion(), m_client, m_lastEvent, m_work.values()}));
}

void RemoteConnection::receive(const QByteArray& bytes)
{
    const Result<Json> parsed = wire::parseEnvelope(bytes);
    const Json null;
    const Json& envelope = parsed ? *parsed : null;

    if (std::optional reply = wire::unpack<wire::Reply>(envelope))
        return m_outbox.settle(*std::move(reply));
    if (const std::optional streaming = wire::unpack<wire::Streamed>(envelope))
        return emit streamed(streaming->deltas);
    if (const std::optional update = wire::unpack<wire::Committed>(envelope)) {
        if (m_lastEvent && !update->events.empty())
            m_lastEvent = update->events.back().seq;
        return emit updated(*update);
    }
    if (const std::optional greeting = wire::unpack<wire::Welcome>(envelope))
        return welcome(*greeting);
    if (const std::optional goodbye = wire::unpack<wire::Goodbye>(envelope))
        return lose(goodbye->reason, true);
    lose({ErrorCode::Incompatible,
          QString("%1 sent a message that Belay %2 cannot read. Use the same version at both ends.")
              .arg(m_location, wire::productVersion())});
}

void RemoteConnection::welcome(const wire::Welcome& welcome)
{
    const bool isReturn = m_lastEvent.has_value();
    m_lastEvent = welcome.seq;
    m_redials = 0;
    m_patience.stop();
    m_outbox.open([this](const QByteArray& message) { m_channel->send(message); });

    const QPointer<QObject> alive(this);
    enter(ConnectionState::Connected, {});
    if (alive && isReturn)
        emit updated({.overview = welcome.overview});
}

bool RemoteConnection::isFinal(const Error& why) const
{
    if (why.code == ErrorCode::Unauthorized || why.code == ErrorCode::Forbidden || why.code == ErrorCode::Incompatible)
        return true;
    const bool isFirst = !m_lastEvent;
    return isFirst && !(m_options.followsWorkspace && why.code == ErrorCode::Disconnected);
}

void RemoteConnection::lose(const Error& why, bool inOrder)
{
    hangUp();
    m_lastLoss = why;
    if (isFinal(why)) {
        m_patience.stop();
        if (inOrder)
            m_outbox.suspend();
        m_outbox.close(why);
        return enter(ConnectionState::Closed, why);
    }

    // The scatter keeps the clients of a restarted server from all returning at the same instant.
    const Milliseconds wait =
        backOffAfter(m_redials++, firstBackOff, expectsSuccessor() ? longestLocalBackOff : longestBackOff);
    m_redial.start(wait * QRandomGenerator::global()->bounded(50, 101) / 100);

    const bool wasConnected = m_state == ConnectionState::Connected;
    if (wasConnected)
        m_patience.start(m_options.patience);
    const bool goesOnWaiting = m_state == ConnectionState::Connecting && why.code != ErrorCode::Storage;
    if (goesOnWaiting || (wasConnected && inOrder && expectsSuccessor())) {
        m_outbox.suspend();
        return enter(ConnectionState::Connecting, {});
    }
    m_outbox.interrupt(why);
    enter(ConnectionState::Reconnecting, why);
}

void RemoteConnection::losePatience()
{
    if (m_state == ConnectionState::Connected || m_state == ConnectionState::Closed)
        return;
    if (m_lastEvent) {
        m_outbox.abandon(m_lastLoss);
        return enter(ConnectionState::Reconnecting, m_lastLoss);
    }
    hangUp();
    m_outbox.close(m_lastLoss);
    enter(ConnectionState::Closed, m_lastLoss);
}

void RemoteConnection::hangUp()
{
    ++m_attempt;
    m_redial.stop();
    m_channel.reset();
    m_dialers.clear();
    m_refusals.clear();
}

void RemoteConnection::enter(ConnectionState state, std::optional<Error> failure)
{
    m_failure = std::move(failure);
    if (std::exchange(m_state, state) != state)
        emit stateChanged(state);
}

} // namespace belay
