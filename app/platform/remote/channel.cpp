#include "app/platform/remote/channel.h"

#include "models/base/limits.h"

namespace belay::wire {
namespace {

/// Small enough to arrive within a few heartbeats on a slow line.
constexpr qsizetype partBytes = 64 * kibibyte;

} // namespace

Channel::Channel(std::unique_ptr<http::WebSocket> socket, qsizetype maxIncomingBytes)
    : m_socket(std::move(socket)), m_maxIncomingBytes(maxIncomingBytes)
{
    connect(m_socket.get(), &http::WebSocket::binaryReceived, this, &Channel::collect);
}

void Channel::send(const QByteArray& message)
{
    for (qsizetype start = 0; start < message.size(); start += partBytes)
        m_socket->sendBinary((start + partBytes < message.size() ? '+' : '.') + message.mid(start, partBytes));
}

void Channel::collect(const QByteArray& part)
{
    if (!part.startsWith('+') && !part.startsWith('.'))
        return m_socket->close(QWebSocketProtocol::CloseCodeProtocolError, "That is not part of a message.");
    if (m_incoming.size() + part.size() - 1 > m_maxIncomingBytes)
        return m_socket->close(QWebSocketProtocol::CloseCodeTooMuchData, "A message is larger than the limit.");
    m_incoming += QByteArrayView(part).sliced(1);
    if (part.startsWith('.'))
        emit received(std::exchange(m_incoming, {}));
}

} // namespace belay::wire
