#pragma once

#include "models/base/json.h"

#include <QSslSocket>
#include <QWebSocket>

#include <map>

namespace belay::test {

struct HttpReply
{
    int status = 0;                           ///< 0 if the connection closed without one.
    std::map<QByteArray, QByteArray> headers; ///< By lower-case name.
    QByteArray body;

    [[nodiscard]] Json json() const;
    /// The message of an error.
    [[nodiscard]] QString message() const;
};

/// A request for 127.0.0.1. `headers` are whole lines, and a `Host` among them replaces the usual one.
QByteArray httpRequest(const QByteArray& line, const QByteArrayList& headers = {}, const QByteArray& body = {});

/// A socket to a port on loopback, which sends exactly what it is given. Waiting runs the event loop.
class RawClient
{
public:
    /// With the certificate of an authority, it speaks TLS to "localhost".
    explicit RawClient(int port, const QString& authority = {});

    void send(const QByteArray& bytes);
    HttpReply nextReply(bool hasBody = true);
    HttpReply ask(const QByteArray& request);
    /// Lets what the server sends pile up in the kernel.
    void stopReading() { m_socket.setReadBufferSize(1); }
    /// Reads on until the server has closed the connection.
    [[nodiscard]] bool waitForClose();
    QSslSocket& socket() { return m_socket; }

private:
    QSslSocket m_socket;
};

/// A WebSocket client that keeps every message as JSON. Binary ones must come in one part.
class SocketClient : public QObject
{
public:
    SocketClient(int port, const QString& target);
    ~SocketClient() override;

    /// Waits for the next message; null if the socket closes first.
    Json next();
    /// Sends one part of the attach protocol.
    void sendPart(const QByteArray& bytes, bool isLast = true);
    [[nodiscard]] bool waitForClose();
    QWebSocket& socket() { return m_socket; }

private:
    QWebSocket m_socket;
    QList<QByteArray> m_messages;
};

/// The headers that ask for a WebSocket.
QByteArrayList upgradeHeaders();

} // namespace belay::test
