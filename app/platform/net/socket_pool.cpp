#include "app/platform/net/socket_pool.h"

#include "app/platform/net/proxy.h"
#include "app/platform/net/trust.h"

#include <QSslSocket>

#include <algorithm>

namespace belay {
namespace {

/// Many servers hang up after five seconds, and a request that crosses with that is lost.
constexpr std::chrono::seconds keepingTime{4};

QUrl serverOf(const QUrl& url)
{
    return url.adjusted(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

} // namespace

SocketPool::SocketPool(const QProcessEnvironment& environment) : m_environment(environment)
{
    m_expiry.setInterval(keepingTime);
    connect(&m_expiry, &QTimer::timeout, this, &SocketPool::dropExpired);
}

QNetworkProxy SocketPool::proxyFor(const QUrl& url) const
{
    const QNetworkProxy named = proxyIn(m_environment, url);
    return named.type() == QNetworkProxy::DefaultProxy
        ? QNetworkProxyFactory::proxyForQuery(QNetworkProxyQuery(url)).value(0, QNetworkProxy::NoProxy)
        : named;
}

QTcpSocket* SocketPool::takeKept(const QUrl& url)
{
    const QUrl server = serverOf(url);
    const auto newest = std::find_if(m_kept.rbegin(), m_kept.rend(), [&server](const Kept& kept) {
        return kept.server == server && !kept.until.hasExpired() && kept.socket->bytesAvailable() == 0
            && kept.socket->state() == QAbstractSocket::ConnectedState;
    });
    if (newest == m_kept.rend())
        return nullptr;
    QTcpSocket* socket = newest->socket;
    m_kept.erase(std::next(newest).base());
    return socket;
}

void SocketPool::open(const QUrl& url, const std::function<void(QTcpSocket*)>& watch)
{
    auto* secure = url.scheme() == "https" ? new QSslSocket(this) : nullptr;
    QTcpSocket* socket = secure ? secure : new QTcpSocket(this);
    // Nobody reads a kept one, so this is all that a server can make it hold.
    socket->setReadBufferSize(qint64{1} << 20);
    watch(socket);

    const QNetworkProxy proxy = proxyFor(url);
    const bool isForwarded = forwardsRequests(proxy, url);
    socket->setProxy(isForwarded ? QNetworkProxy(QNetworkProxy::NoProxy) : proxy);
    if (isForwarded) {
        socket->connectToHost(proxy.hostName(), proxy.port());
    } else if (secure) {
        if (!m_tls)
            m_tls = tlsFor(m_environment);
        secure->setSslConfiguration(*m_tls);
        secure->connectToHostEncrypted(url.host(), static_cast<quint16>(url.port(443)));
    } else {
        socket->connectToHost(url.host(), static_cast<quint16>(url.port(80)));
    }
}

void SocketPool::keep(const QUrl& url, QTcpSocket* socket)
{
    m_kept.push_back({serverOf(url), socket, QDeadlineTimer(keepingTime)});
    if (!m_expiry.isActive())
        m_expiry.start();
}

void SocketPool::drop(QTcpSocket* socket)
{
    // It may be in the middle of a signal, which Qt's TLS does not survive an abort in.
    QMetaObject::invokeMethod(socket, &QTcpSocket::abort, Qt::QueuedConnection);
    socket->deleteLater();
}

void SocketPool::dropExpired()
{
    const auto fresh = std::ranges::find_if(m_kept, [](const Kept& kept) { return !kept.until.hasExpired(); });
    std::for_each(m_kept.begin(), fresh, [](const Kept& kept) { drop(kept.socket); });
    m_kept.erase(m_kept.begin(), fresh);
    if (m_kept.empty())
        m_expiry.stop();
}

} // namespace belay
