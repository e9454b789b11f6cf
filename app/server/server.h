#pragma once

#include "app/platform/http/listener.h"
#include "app/server/auth/read_only_link.h"
#include "app/server/dispatcher.h"
#include "app/server/host/announcement.h"
#include "app/server/slack/slack_bridge.h"
#include "app/server/webhooks/webhooks.h"

namespace belay {

struct ServerOptions
{
    QString workspace;
    EngineHolder holder = EngineHolder::Server;
    QString ownerToken;                    ///< May be empty.
    Timestamp engineStart = currentTime(); ///< Webhooks hear of what has happened since.
    http::SocketLimits limits;
    WebhookTiming webhookTiming;
    Milliseconds outcomeWait = std::chrono::seconds(10); ///< Before an approval is answered with 202.
    mcp::ServingOptions mcp;
};

struct PortOptions
{
    QHostAddress address = QHostAddress::LocalHost;
    quint16 port = 0; ///< 0 picks a free one.
    std::optional<QSslConfiguration> tls;
    HostPolicy hosts;
    bool trustsLoopback = false; ///< Opens the routes that have a `loopbackCaller` to this machine.
};

Result<> openPort(http::Listener& listener, const QHostAddress& address, quint16 port);

/// An engine's side towards other programs: REST, WebSockets and webhooks. It belongs to the thread that made it,
/// and must not outlive the host.
class Server : public QObject
{
    Q_OBJECT

public:
    Server(Host& host, ServerOptions options);
    ~Server() override;

    /// Opens a port on loopback for the programs of the workspace's owner, and announces it in the workspace.
    Result<> listenLocally();
    /// Opens a port for holders of tokens, and returns its number.
    Result<quint16> listen(const PortOptions& options);
    /// Opens a port for the relays of a shared store's servers, which must know `key`, and returns its number.
    Result<quint16> listenToRelays(const QHostAddress& address, quint16 port, const QByteArray& key);
    /// Where the tower's read-only link leads, in place of the local port.
    void shareAt(const QUrl& base) { m_readOnlyLink.offerAt(base); }

    /// Takes no new request, answers those under way, says goodbye to WebSockets and sends what webhooks are owed.
    /// `stopped` follows, within a quarter of a minute whatever clients do.
    void shutDown();

signals:
    void stopped();

private:
    Result<quint16> open(const PortOptions& options, const QString& localSecretDigest);
    Result<quint16> keep(std::unique_ptr<http::Listener> listener, const QHostAddress& address, quint16 port);
    void withdraw();
    void notifyIfDrained();
    void notify();
    void stopIfNotified();
    void stop();

    Host& m_host;
    ServerOptions m_options;
    Keyring m_keyring;
    ReadOnlyLink m_readOnlyLink;
    Subscribers m_subscribers;
    Dispatcher m_dispatcher;
    Webhooks m_webhooks;
    SlackBridge m_slack;
    std::vector<std::unique_ptr<http::Listener>> m_listeners;
    enum class Phase { Serving, Draining, Notifying, Stopped } m_phase = Phase::Serving;
    bool m_announced = false;
};

} // namespace belay
