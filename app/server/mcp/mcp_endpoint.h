#pragma once

#include "app/platform/http/exchange.h"
#include "app/server/auth/keyring.h"
#include "app/server/host/host.h"
#include "app/server/mcp/client_handler.h"

#include <deque>

namespace belay {

/// `/mcp`: Streamable HTTP, in the handshake revisions and the modern one.
///
/// A session's id holds its client's name and grants nothing, since every request shows a token. So a session is in
/// memory only while it has a request open, and outlasts a restart.
class McpEndpoint : public QObject
{
    Q_OBJECT

public:
    McpEndpoint(Host& host, Keyring& keyring, mcp::ServingOptions options);
    ~McpEndpoint() override;

    void serve(http::Exchange& exchange, const Caller& caller, const QByteArray& body);
    /// Answers every held call with "pending", and ends every stream.
    void releaseAll();

signals:
    /// For one token's streams, or with an empty digest for all.
    void streamsEnd(const QString& tokenDigest);

private:
    using SessionKey = std::pair<QString, QByteArray>; ///< The token's digest and the session's id.
    struct ClientSession
    {
        std::unique_ptr<Connection> connection;
        std::unique_ptr<mcp::ClientHandler> handler;
    };

    void post(http::Exchange& exchange, const Caller& caller, const QString& clientName, const QByteArray& body);
    void listen(http::Exchange& exchange, const Caller& caller, const QString& clientName);
    void endSession(http::Exchange& exchange, const Caller& caller, const QString& clientName);
    mcp::ClientHandler& handlerFor(const Caller& caller, const QByteArray& sessionId, const QString& clientName);
    void dropIfIdle(const SessionKey& key);
    [[nodiscard]] std::unique_ptr<Connection> connectAsAgent(const Caller& caller) const;

    Host& m_host;
    Keyring& m_keyring;
    mcp::ServingOptions m_options;
    std::unique_ptr<Connection> m_witness; ///< Made on first use.
    std::map<SessionKey, ClientSession> m_sessions;
    std::deque<QByteArray> m_endedSessions; ///< The latest.
};

} // namespace belay
