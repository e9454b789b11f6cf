#pragma once

#include "app/platform/http/exchange.h"
#include "app/platform/http/socket_limits.h"

#include <QSslConfiguration>
#include <QTcpServer>

#include <optional>

namespace belay::http {

/// Reads a PEM certificate, with any chain after it, and its unencrypted key.
Result<QSslConfiguration> loadCertificate(const QString& certificatePath, const QString& keyPath);

/// Accepts HTTP connections, and gives the handler each request as soon as its head has arrived.
class Listener : public QTcpServer
{
    Q_OBJECT

public:
    Listener(Handler handler, const SocketLimits& limits, std::optional<QSslConfiguration> tls = {});
    ~Listener() override;

    /// Takes connections only from those who know `key`. Each begins with a line of JSON that introduces the client
    /// whom it passes on, and whose address is that object's `peer`.
    void admitOnlyRelays(const QByteArray& key) { m_relayKey = key; }

    /// Stops listening, and closes each connection once its request is answered. WebSockets are for their owners to
    /// close.
    void drain();
    [[nodiscard]] bool isDrained() const { return !isListening() && m_clients.empty(); }

    /// One holder may have half of the connections, and those without privilege three quarters between them.
    [[nodiscard]] Result<> checkRoomFor(const Holder& holder) const;

signals:
    void drained();

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    [[nodiscard]] bool makeRoom();

    Handler m_handler;
    SocketLimits m_limits;
    std::optional<QSslConfiguration> m_tls;
    QByteArray m_relayKey;
    std::vector<ClientSocket*> m_clients; ///< Oldest first.
};

} // namespace belay::http
