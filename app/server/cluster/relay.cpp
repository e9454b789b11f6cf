#include "app/server/cluster/relay.h"

#include "app/platform/http/message.h"
#include "app/platform/http/shared_key.h"
#include "app/platform/http/web_socket.h"
#include "app/server/rest/handlers.h"
#include "models/base/limits.h"

#include <QNetworkProxy>

namespace belay {
namespace {

constexpr std::chrono::seconds longestWaitForLeader{10};
constexpr std::chrono::seconds lastBytesTime{5};
constexpr Milliseconds redialPause{100};
/// Closing while a request's body still arrives resets the connection, which can destroy a refusal.
constexpr Milliseconds timeToSeeRefusal{500};
constexpr int mostRepeats = 3;
/// No more is read from one side while the other has this much to take.
constexpr qint64 relayWindow = 256 * kibibyte;
constexpr QByteArrayView endOfHead = "\r\n\r\n";

/// Of the reply that `bytes` begin, head and body. Negative unless another reply can follow it.
qint64 lengthOfReply(const QByteArray& bytes)
{
    constexpr QByteArrayView field = "\r\nContent-Length: ";
    const qsizetype end = bytes.indexOf(endOfHead);
    const QByteArray head = bytes.left(end);
    const qsizetype found = head.indexOf(field);
    if (end < 0 || found < 0 || !head.contains("\r\nConnection: keep-alive"))
        return -1;
    return end + endOfHead.size() + head.mid(found + field.size()).split('\r').front().toLongLong();
}

bool isLoneGet(const QByteArray& request)
{
    return request.startsWith("GET ") && request.indexOf(endOfHead) + endOfHead.size() == request.size();
}

} // namespace

Relay::Relay(QTcpSocket* client, Introduction introduction, Standing standing, QObject* parent)
    : QObject(parent), m_client(client), m_introduction(std::move(introduction)), m_standing(std::move(standing))
{
    client->setParent(this);
    connect(client, &QTcpSocket::readyRead, this, &Relay::pump);
    connect(client, &QTcpSocket::bytesWritten, this, &Relay::pump);
    if (auto* encrypted = qobject_cast<QSslSocket*>(client))
        connect(encrypted, &QSslSocket::encryptedBytesWritten, this, &Relay::pump);
    connect(client, &QTcpSocket::disconnected, this, &QObject::deleteLater);

    m_redial.setSingleShot(true);
    m_deadline.setSingleShot(true);
    connect(&m_redial, &QTimer::timeout, this, &Relay::dial);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        if (m_isClosing)
            return deleteLater();
        const QString why = m_standing.epoch == 0 ? "No server leads. " : "This server cannot reach the leader. ";
        refuse(
            {ErrorCode::Unavailable, why + (m_standing.obstacle.isEmpty() ? "Try again soon." : m_standing.obstacle)});
    });
    awaitLeader();
}

Relay::~Relay()
{
    m_client->disconnect(this);
    if (m_leader)
        m_leader->disconnect(this);
}

void Relay::follow(const Standing& standing)
{
    const Standing before = std::exchange(m_standing, standing);
    if (!m_isClosing && (!m_isIntroduced || standing.epoch != before.epoch))
        loseLeader();
}

void Relay::finish()
{
    m_isFinishing = true;
    if (m_isIntroduced && (m_isOpaque || (m_request.isEmpty() && m_replyLeft == 0)))
        close();
}

void Relay::awaitLeader()
{
    if (!m_deadline.isActive())
        m_deadline.start(longestWaitForLeader);
    dial();
}

void Relay::dial()
{
    if (!m_standing.refusal.isEmpty())
        return refuse({ErrorCode::Storage, m_standing.refusal});
    if (m_standing.epoch == 0)
        return;
    m_leader = new QSslSocket(this);
    m_leader->setProxy(QNetworkProxy::NoProxy);
    m_leader->setReadBufferSize(relayWindow);
    http::useSharedKey(*m_leader, m_standing.key.toUtf8());
    connect(m_leader, &QSslSocket::connected, this,
            [this] { m_leader->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    connect(m_leader, &QSslSocket::encrypted, this, &Relay::introduce);
    connect(m_leader, &QSslSocket::readyRead, this, &Relay::pump);
    connect(m_leader, &QSslSocket::encryptedBytesWritten, this, &Relay::pump);
    // Queued, since the socket decrypts its last bytes only after it has said this.
    const auto ended = [this, socket = QPointer(m_leader)](QAbstractSocket::SocketState state) {
        if (state != QAbstractSocket::UnconnectedState || !socket || socket != m_leader)
            return;
        if (m_isIntroduced)
            return loseLeader();
        hangUp();
        m_redial.start(redialPause);
    };
    connect(m_leader, &QSslSocket::stateChanged, this, ended, Qt::QueuedConnection);
    m_leader->connectToHostEncrypted(m_standing.leader.host(), static_cast<quint16>(m_standing.leader.port()));
}

void Relay::introduce()
{
    if (!http::usesSharedKey(*m_leader))
        return m_leader->abort();
    m_isIntroduced = true;
    m_introduction.isStandby = !m_standing.leads;
    m_leader->write(toBytes(encode(m_introduction)) + '\n' + m_request);
    m_deadline.stop();
    pump();
}

void Relay::hangUp()
{
    m_redial.stop();
    m_isIntroduced = false;
    if (!m_leader)
        return;
    m_leader->disconnect(this);
    std::exchange(m_leader, nullptr)->deleteLater();
}

void Relay::loseLeader()
{
    const bool wasIntroduced = m_isIntroduced;
    if (wasIntroduced && m_leader->bytesAvailable() > 0)
        passReply(m_leader->readAll());
    hangUp();
    if (!wasIntroduced)
        return awaitLeader();
    if (!owesReply())
        return close();
    if (isLoneGet(m_request) && m_repeats++ < mostRepeats) {
        m_deadline.start(longestWaitForLeader);
        return m_redial.start(redialPause);
    }
    refuse({ErrorCode::Disconnected,
            (m_standing.refusal.isEmpty() ? "The leader was lost before it answered." : m_standing.refusal)
                + " It is unknown whether the request took effect: look, or repeat it with the same Idempotency-Key."});
}

void Relay::pump()
{
    if (m_isClosing) {
        m_client->readAll();
        return m_deadline.start(lastBytesTime);
    }
    if (!m_isIntroduced)
        return;
    if (m_client->bytesAvailable() > 0 && http::unsentBytes(*m_leader) < relayWindow) {
        const QByteArray bytes = m_client->readAll();
        if (!m_isOpaque && m_request.size() <= maxHeaderBytes)
            m_request += bytes;
        m_leader->write(bytes);
    }
    if (m_leader->bytesAvailable() > 0 && http::unsentBytes(*m_client) < relayWindow) {
        passReply(m_leader->readAll());
        if (m_isFinishing)
            finish();
    }
}

void Relay::passReply(const QByteArray& bytes)
{
    m_client->write(bytes);
    if (m_isOpaque || (m_replyLeft == 0 && bytes == "HTTP/1.1 100 Continue\r\n\r\n"))
        return;
    if (m_replyLeft == 0)
        m_replyLeft = std::exchange(m_request, {}).startsWith("HEAD ") ? -1 : lengthOfReply(bytes);
    m_replyLeft -= bytes.size();
    m_isOpaque = m_replyLeft < 0;
}

bool Relay::owesReply() const
{
    return !m_isOpaque && m_replyLeft == 0 && !m_request.isEmpty();
}

void Relay::refuse(const Error& error)
{
    const QByteArrayList words = (m_request + m_client->readAll()).left(maxHeaderBytes).split(' ');
    http::Response response = http::errorResponse(503, error);
    if (words.value(1).split('?').front().endsWith("/health")) {
        Json health = encode(handlers::unhealthyStandby());
        health["error"] = encode(error);
        response = http::jsonResponse(503, health);
    }
    response.headers.emplace_back("Retry-After", "1");
    m_client->write(http::headOf(response, false) + (words.front() == "HEAD" ? QByteArray() : response.body));
    hangUp();
    m_isClosing = true;
    QTimer::singleShot(timeToSeeRefusal, this, &Relay::close);
}

void Relay::close()
{
    hangUp();
    m_isClosing = true;
    m_deadline.start(lastBytesTime);
    m_client->disconnectFromHost();
}

} // namespace belay
