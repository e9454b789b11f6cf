#pragma once

#include "models/base/timestamp.h"

#include <QPointer>
#include <QTimer>
#include <QWebSocketProtocol>

class QTcpSocket;
class QWebSocket;

namespace belay::http {

/// What has been written to the socket and has not yet reached the kernel, whether it is encrypted or not.
qint64 unsentBytes(const QTcpSocket& socket);

/// An open WebSocket, at either end, with the limit on a message's size and a heartbeat. It drops a peer that
/// falls silent or stops reading.
class WebSocket : public QObject
{
    Q_OBJECT

public:
    /// Takes ownership of `socket`, whose TCP socket must be its child.
    WebSocket(QWebSocket* socket, Milliseconds heartbeat);
    ~WebSocket() override;

    void sendText(const QString& text);
    void sendBinary(const QByteArray& bytes);
    [[nodiscard]] qint64 unsent() const;

    /// Sends and receives no more, and gives the peer a moment to hang up. Closing first, while the peer may still be
    /// sending, would reset the connection and could destroy the last message.
    void awaitClose();
    void close(QWebSocketProtocol::CloseCode code, const QString& reason);
    void drop(const QString& reason);

signals:
    void binaryReceived(const QByteArray& bytes);
    /// Everything that was sent has reached the kernel.
    void drained();
    /// Emitted once, however it ends.
    void closed(const QString& reason);

private:
    void beat();
    void noteProgress();

    QWebSocket* m_socket;
    QPointer<QTcpSocket> m_transport;
    QTimer m_heartbeat;
    // Beats are counted rather than time, so that waking from sleep does not look like the peer's silence.
    int m_silentBeats = 0;
    int m_stuckBeats = 0;
    bool m_closing = false;
    bool m_closed = false;
};

} // namespace belay::http
