#pragma once

#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QProcessEnvironment>
#include <QSslConfiguration>
#include <QTimer>

#include <functional>
#include <optional>
#include <vector>

class QTcpSocket;

namespace belay {

/// Opens connections to web servers, and keeps each for a moment after use, which spares the next request its
/// handshakes. It belongs to the thread that made it.
class SocketPool : public QObject
{
public:
    /// `environment` may name proxies, and in `SSL_CERT_FILE` authorities to trust besides the system's.
    explicit SocketPool(const QProcessEnvironment& environment);

    /// The environment's, or else the system's.
    [[nodiscard]] QNetworkProxy proxyFor(const QUrl& url) const;

    /// A kept connection to the URL's server, or null. Like a new one, it must go to `keep` or `drop`.
    QTcpSocket* takeKept(const QUrl& url);
    /// `watch` sees the socket before it begins to connect.
    void open(const QUrl& url, const std::function<void(QTcpSocket*)>& watch);
    void keep(const QUrl& url, QTcpSocket* socket);
    static void drop(QTcpSocket* socket);

private:
    struct Kept
    {
        QUrl server;
        QTcpSocket* socket = nullptr;
        QDeadlineTimer until;
    };

    void dropExpired();

    QProcessEnvironment m_environment;
    std::optional<QSslConfiguration> m_tls;
    std::vector<Kept> m_kept; ///< Oldest first.
    QTimer m_expiry{this};
};

} // namespace belay
