#include "app/platform/http/client_socket.h"

#include "app/platform/http/listener.h"
#include "app/platform/http/shared_key.h"

#include <QSslSocket>
#include <QWebSocket>
#include <QWebSocketServer>

namespace belay::http {
namespace {

// Closing a socket with input unread resets it, which can destroy a refusal before the client has seen it.
constexpr auto lingerPause = std::chrono::milliseconds(500);
constexpr auto lingerTime = std::chrono::seconds(5);

/// Qt would allocate all that it is asked for. The byte more makes TLS pass on what it holds back.
QByteArray peekAt(QTcpSocket& socket)
{
    return socket.peek(std::min<qint64>(socket.bytesAvailable() + 1, maxHeaderBytes));
}

} // namespace

ClientSocket::ClientSocket(QTcpSocket* socket, const SocketLimits& limits, Handler handler, Listener& listener)
    : QObject(&listener), m_listener(listener), m_socket(socket), m_limits(limits), m_handler(std::move(handler))
{
    socket->setParent(this);
    socket->setReadBufferSize(2 * maxHeaderBytes);
    socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    connect(socket, &QTcpSocket::readyRead, this, &ClientSocket::advance);
    connect(socket, &QTcpSocket::disconnected, this, &ClientSocket::close);
    if (auto* encrypted = qobject_cast<QSslSocket*>(socket))
        connect(encrypted, &QSslSocket::encryptedBytesWritten, this, &ClientSocket::afterWriting);
    else
        connect(socket, &QTcpSocket::bytesWritten, this, &ClientSocket::afterWriting);

    m_deadline.setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, &ClientSocket::timeOut);
    enter(Phase::Head, m_limits.headTime);
}

ClientSocket::~ClientSocket()
{
    if (m_socket)
        m_socket->disconnect(this);
}

void ClientSocket::finish()
{
    m_keepAlive = false;
    if (isSpare())
        close();
}

void ClientSocket::enter(Phase phase, std::optional<Milliseconds> deadline)
{
    m_phase = phase;
    if (deadline)
        m_deadline.start(*deadline);
    else
        m_deadline.stop();
}

void ClientSocket::advance()
{
    if (m_phase == Phase::Idle && m_socket->bytesAvailable() > 0)
        enter(Phase::Head, m_limits.headTime);

    if (m_phase == Phase::Head && m_awaitsIntroduction) {
        readIntroduction();
    } else if (m_phase == Phase::Head) {
        parseHead();
    } else if (m_phase == Phase::Body) {
        parseBody();
    } else if (m_phase == Phase::Lingering) {
        m_socket->readAll();
        if (!m_phaseEnd.hasExpired())
            m_deadline.start(lingerPause);
    }
}

void ClientSocket::readIntroduction()
{
    if (!m_socket->canReadLine())
        return;
    Result<Json> line = parseJson(m_socket->readLine());
    if (!line || !usesSharedKey(*qobject_cast<QSslSocket*>(m_socket)))
        return close();
    m_introduction = *std::move(line);
    m_awaitsIntroduction = false;
    parseHead();
}

void ClientSocket::parseHead()
{
    const QByteArray bytes = peekAt(*m_socket);
    if (bytes.size() <= m_peeked)
        return;
    const Result<qsizetype> used = m_parser->feed(QByteArrayView(bytes).sliced(m_peeked));
    if (!used)
        return refuseUnparsed(used.error());
    m_peeked += *used;

    if (m_parser->hasHead()) {
        enter(Phase::Handling);
        m_exchange = new Exchange(m_parser->head(), *this);
        m_handler(*m_exchange);
    } else if (bytes.size() == maxHeaderBytes) {
        refuse(431, {ErrorCode::LimitExceeded, "The request's headers are larger than the limit of 64 KiB."});
    }
}

std::pair<quint16, quint16> ClientSocket::ports() const
{
    return m_socket ? std::pair(m_socket->peerPort(), m_socket->localPort()) : std::pair<quint16, quint16>();
}

QHostAddress ClientSocket::peer() const
{
    if (!m_introduction.is_null())
        return QHostAddress(stringIn(member(m_introduction, "peer")));
    return m_socket ? m_socket->peerAddress() : QHostAddress();
}

Result<> ClientSocket::holdFor(const Holder& holder)
{
    Result<> room = m_listener.checkRoomFor(holder);
    if (room)
        m_holder = holder;
    return room;
}

void ClientSocket::readBody(Exchange::BodyHandler done)
{
    m_socket->read(std::exchange(m_peeked, 0));
    if (!m_parser->isDone() && m_exchange->request().header("expect").toLower() == "100-continue")
        m_socket->write("HTTP/1.1 100 Continue\r\n\r\n");
    m_bodyHandler = std::move(done);
    m_phaseEnd.setRemainingTime(m_limits.bodyTime);
    parseBody();
}

void ClientSocket::parseBody()
{
    if (m_phaseEnd.hasExpired())
        return refuse(408, {ErrorCode::Timeout, "The request's body took too long to arrive."});
    enter(Phase::Body, m_limits.bodyPause);

    while (!m_parser->isDone()) {
        const QByteArray bytes = peekAt(*m_socket);
        qsizetype taken = 0;
        while (taken < bytes.size() && !m_parser->isDone()) {
            const Result<qsizetype> used = m_parser->feed(QByteArrayView(bytes).sliced(taken));
            if (!used)
                return refuseUnparsed(used.error());
            if (*used == 0)
                break;
            taken += *used;
        }
        if (taken == 0 && bytes.size() == maxHeaderBytes)
            return refuse(431, {ErrorCode::LimitExceeded, "A chunk's header is larger than the limit of 64 KiB."});
        if (taken == 0)
            return;
        m_socket->read(taken);
    }
    enter(Phase::Handling);
    std::exchange(m_bodyHandler, nullptr)(m_parser->body());
}

void ClientSocket::refuseUnparsed(const Error& error)
{
    refuse(error.code == ErrorCode::LimitExceeded ? 413 : 400, error);
}

void ClientSocket::refuse(int status, const Error& error)
{
    m_keepAlive = false;
    respond(errorResponse(status, error));
}

void ClientSocket::respond(const Response& response)
{
    m_socket->read(std::exchange(m_peeked, 0));
    m_keepAlive = m_keepAlive && m_exchange && m_exchange->request().keepAlive && m_parser->isDone();
    const bool headOnly = m_exchange && m_exchange->request().method == "HEAD";
    endExchange();
    enter(Phase::Writing, m_limits.idleTime);
    // Qt makes a system call, and a packet, of each large piece.
    m_socket->write(headOf(response, m_keepAlive) + (headOnly ? QByteArray() : response.body));
}

void ClientSocket::beginStream(const Response& head)
{
    m_keepAlive = m_keepAlive && m_exchange->request().keepAlive;
    m_socket->write(headOf(head, m_keepAlive, true));
}

void ClientSocket::stream(const QByteArray& piece)
{
    if (unsentBytes(*m_socket) > m_limits.backlogBytes)
        return close();
    m_socket->write(QByteArray::number(piece.size(), 16) + "\r\n" + piece + "\r\n");
    if (!piece.isEmpty())
        return;
    endExchange();
    enter(Phase::Writing, m_limits.idleTime);
}

void ClientSocket::afterWriting()
{
    if (m_phase != Phase::Writing)
        return;
    if (unsentBytes(*m_socket) > 0)
        return m_deadline.start(m_limits.idleTime);

    if (m_keepAlive) {
        m_parser = std::make_unique<RequestParser>();
        m_holder.reset();
        enter(Phase::Idle, m_limits.idleTime);
    } else if (m_parser->isDone() && m_socket->bytesAvailable() == 0) {
        enter(Phase::Lingering, Milliseconds(0));
    } else {
        m_phaseEnd.setRemainingTime(lingerTime);
        enter(Phase::Lingering, lingerPause);
    }
    if (m_socket->bytesAvailable() > 0)
        QMetaObject::invokeMethod(this, &ClientSocket::advance, Qt::QueuedConnection);
}

QTcpSocket* ClientSocket::handOver()
{
    endExchange();
    enter(Phase::Upgraded);
    m_socket->disconnect(this);
    // From here on this object only stands for the socket in the listener's count.
    connect(m_socket, &QObject::destroyed, this, &ClientSocket::close);
    return m_socket;
}

void ClientSocket::upgrade(Exchange::SocketHandler done)
{
    handOver();
    m_deadline.start(m_limits.headTime);
    auto* handshaker = new QWebSocketServer({}, QWebSocketServer::NonSecureMode, this);
    connect(handshaker, &QWebSocketServer::newConnection, this, [this, handshaker, done = std::move(done)] {
        m_deadline.stop();
        QWebSocket* opened = handshaker->nextPendingConnection();
        m_socket->setParent(opened);
        // A QWebSocket cuts all of its socket's connections before it deletes it.
        connect(opened, &QObject::destroyed, this, &ClientSocket::close);
        done(std::make_unique<WebSocket>(opened, m_limits.heartbeat));
    });
    handshaker->handleConnection(m_socket);
}

void ClientSocket::timeOut()
{
    if (m_phase == Phase::Body || (m_phase == Phase::Head && m_socket->bytesAvailable() > 0))
        return refuse(408, {ErrorCode::Timeout, "The request stalled before it was complete."});
    if (m_phase == Phase::Lingering)
        m_socket->disconnectFromHost(); // Ends TLS in due form.
    close();
}

void ClientSocket::endExchange()
{
    m_bodyHandler = nullptr;
    if (m_exchange)
        std::exchange(m_exchange, nullptr)->deleteLater();
}

void ClientSocket::close()
{
    if (m_phase == Phase::Closed)
        return;
    enter(Phase::Closed);
    endExchange();
    deleteLater();
    emit ended();
}

} // namespace belay::http
