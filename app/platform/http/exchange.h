#pragma once

#include "app/platform/http/message.h"
#include "app/platform/http/web_socket.h"

#include <QHostAddress>
#include <QObject>

#include <functional>

namespace belay::http {

class ClientSocket;

/// Whom a connection counts against while it serves a request or is a WebSocket.
struct Holder
{
    QString key;
    bool isPrivileged = false; ///< Some connections are kept for such holders.
};

/// One request, from its head to its reply. It is deleted soon after the reply, or after the client hangs up, so
/// it is the context for whatever works on the reply. Once the client is gone its functions do nothing.
class Exchange : public QObject
{
    Q_OBJECT

public:
    using BodyHandler = std::function<void(const QByteArray&)>;
    using SocketHandler = std::function<void(std::unique_ptr<WebSocket>)>;

    Exchange(Request request, ClientSocket& client);

    [[nodiscard]] const Request& request() const { return m_request; }
    /// What the relay that passed the request on says of its client; null if there is none.
    [[nodiscard]] const Json& introduction() const;
    /// Null once the client is gone.
    [[nodiscard]] QHostAddress peer() const;
    /// The client's and the server's.
    [[nodiscard]] std::pair<quint16, quint16> ports() const;

    /// Fails if the holder has its share of the connections already.
    Result<> holdFor(const Holder& holder);

    /// No body is read, or asked for, until this is called.
    void readBody(BodyHandler done);
    /// Only the first reply counts.
    void respond(const Response& response);
    void upgrade(SocketHandler done);
    /// Gives the connection away with the whole request still unread. Only the listener's handler may call it.
    [[nodiscard]] QTcpSocket* handOver();

    /// A reply whose body comes in pieces. A client that stops reading them is dropped.
    void beginStream(const Response& head);
    /// An empty piece ends the reply.
    void stream(const QByteArray& piece);

private:
    Request m_request;
    ClientSocket& m_client;
};

using Handler = std::function<void(Exchange&)>;

} // namespace belay::http
