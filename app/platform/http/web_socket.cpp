#include "app/platform/http/web_socket.h"

#include "models/base/limits.h"

#include <QSslSocket>
#include <QWebSocket>

namespace belay::http {
namespace {

constexpr int beatsToMiss = 3;
constexpr auto closingTime = std::chrono::seconds(2);

} // namespace

qint64 unsentBytes(const QTcpSocket& socket)
{
    const auto* encrypted = qobject_cast<const QSslSocket*>(&socket);
    return socket.bytesToWrite() + (encrypted ? encrypted->encryptedBytesToWrite() : 0);
}

WebSocket::WebSocket(QWebSocket* socket, Milliseconds heartbeat)
    // QWebSocket::bytesToWrite leaves out what is already encrypted, which under TLS is nearly all of it.
    : m_socket(socket), m_transport(socket->findChild<QTcpSocket*>())
{
    socket->setParent(this);
    socket->setMaxAllowedIncomingFrameSize(maxInputBytes);
    socket->setMaxAllowedIncomingMessageSize(maxInputBytes);
    // A frame is only taken from the buffer once all of it is there.
    socket->setReadBufferSize(maxInputBytes + maxHeaderBytes);

    const auto heard = [this] { m_silentBeats = 0; };
    connect(socket, &QWebSocket::pong, this, heard);
    connect(socket, &QWebSocket::binaryFrameReceived, this, heard);
    connect(socket, &QWebSocket::binaryMessageReceived, this, [this](const QByteArray& bytes) {
        if (!m_closing)
            emit binaryReceived(bytes);
    });
    connect(socket, &QWebSocket::bytesWritten, this, &WebSocket::noteProgress);
    connect(socket, &QWebSocket::disconnected, this, [this] { drop("the connection was closed"); });
    connect(&m_heartbeat, &QTimer::timeout, this, &WebSocket::beat);
    m_heartbeat.start(heartbeat);
}

WebSocket::~WebSocket()
{
    m_socket->disconnect(this);
}

void WebSocket::sendText(const QString& text)
{
    if (!m_closing)
        m_socket->sendTextMessage(text);
}

void WebSocket::sendBinary(const QByteArray& bytes)
{
    if (!m_closing)
        m_socket->sendBinaryMessage(bytes);
}

qint64 WebSocket::unsent() const
{
    return m_transport ? unsentBytes(*m_transport) : 0;
}

void WebSocket::awaitClose()
{
    if (!std::exchange(m_closing, true))
        QTimer::singleShot(closingTime, this, [this] { drop("the connection was closed"); });
}

void WebSocket::close(QWebSocketProtocol::CloseCode code, const QString& reason)
{
    if (m_closing)
        return;
    awaitClose();
    m_socket->close(code, reason);
}

void WebSocket::drop(const QString& reason)
{
    if (std::exchange(m_closed, true))
        return;
    m_closing = true;
    m_heartbeat.stop();
    // Not at once, since this may run inside one of the socket's own signals.
    QMetaObject::invokeMethod(m_socket, &QWebSocket::abort, Qt::QueuedConnection);
    emit closed(reason);
}

void WebSocket::beat()
{
    m_stuckBeats = unsent() > 0 ? m_stuckBeats + 1 : 0;
    if (m_stuckBeats > beatsToMiss)
        return drop("the other end stopped reading");
    if (++m_silentBeats > beatsToMiss)
        return drop("the other end stopped answering");
    if (!m_closing)
        m_socket->ping();
}

void WebSocket::noteProgress()
{
    m_stuckBeats = 0;
    if (unsent() == 0)
        emit drained();
    else // The kernel's buffer is full and still takes more, so the peer is there, and a ping is only waiting in line.
        m_silentBeats = 0;
}

} // namespace belay::http
