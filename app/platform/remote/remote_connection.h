#pragma once

#include "app/platform/remote/channel.h"
#include "app/platform/remote/dialer.h"
#include "app/platform/remote/outbox.h"

#include <QSet>

namespace belay {

struct RemoteOptions
{
    /// Asked before each attempt, since a workspace's engine moves. `Disconnected` means "not yet".
    std::function<Result<EngineAddress>()> locate;
    /// The engine is a local workspace's, so when its process leaves another takes over at once. Requests wait for
    /// that in the state `Connecting`, as they do for an engine that is still starting.
    bool followsWorkspace = false;
    /// Other servers of the same workspace. Each attempt tries them all, and requests wait for the next as above.
    std::vector<EngineAddress> alternatives;
    QList<QSslCertificate> authorities; ///< Trusted as well as the system's.
    /// How long requests wait for an engine before they fail.
    Milliseconds patience = std::chrono::seconds(30);
    Milliseconds heartbeat = http::SocketLimits().heartbeat;
};

/// A connection to an engine in another process, over a WebSocket.
class RemoteConnection : public Connection
{
    Q_OBJECT

public:
    explicit RemoteConnection(RemoteOptions options);

    void submit(const CommandId& id, Command command, Callback<Json> done) override;
    void fetch(Query query, Callback<Json> done) override;

    [[nodiscard]] ConnectionState state() const override { return m_state; }
    [[nodiscard]] std::optional<Error> failure() const override { return m_failure; }
    [[nodiscard]] QString location() const override { return m_location; }

private:
    void dial();
    void dialAt(const EngineAddress& address);
    void noteRefusal(Error why);
    [[nodiscard]] bool expectsSuccessor() const;
    void greet(QWebSocket* socket);
    void receive(const QByteArray& bytes);
    void welcome(const wire::Welcome& welcome);
    void lose(const Error& why, bool inOrder = false);
    void losePatience();
    void hangUp();
    [[nodiscard]] bool isFinal(const Error& why) const;
    void enter(ConnectionState state, std::optional<Error> failure);
    /// Runs `work` from the event loop, where a listener may safely delete this object, unless the attempt has ended.
    void later(std::function<void()> work);

    RemoteOptions m_options;
    QString m_client = randomText(24);
    ConnectionState m_state = ConnectionState::Connecting;
    std::optional<Error> m_failure;
    Error m_lastLoss{ErrorCode::Disconnected, "The engine did not answer in time."};
    QString m_location;
    Cursor m_lastEvent; ///< Empty until the first welcome.
    QSet<QString> m_work;
    int m_attempt = 0;
    int m_redials = 0; ///< Since the last welcome.
    QTimer m_redial;
    QTimer m_patience;
    std::vector<std::unique_ptr<wire::Dialer>> m_dialers;
    std::vector<Error> m_refusals; ///< Of the attempt under way.
    std::unique_ptr<wire::Channel> m_channel;
    wire::Outbox m_outbox;
};

} // namespace belay
