#include "app/platform/net/streamed_post.h"

#include "app/platform/net/proxy.h"

#include <QSslSocket>

namespace belay {
namespace {

QByteArray messageOf(const QNetworkRequest& request, const QNetworkProxy& proxy, const QByteArray& body)
{
    const QUrl url = request.url().adjusted(QUrl::RemoveUserInfo | QUrl::RemoveFragment);
    const bool isForwarded = forwardsRequests(proxy, url);
    const QByteArray target = isForwarded ? url.toEncoded() : url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    QByteArray message = (url.path().isEmpty() && !isForwarded ? "POST /" : "POST ") + target + " HTTP/1.1\r\n";
    message.reserve(body.size() + 1'024);
    const auto add = [&message](QByteArrayView name, QByteArrayView value) {
        message.append(name).append(": ").append(value).append("\r\n");
    };
    if (!request.hasRawHeader("Host"))
        add("Host", url.authority(QUrl::FullyEncoded).toLatin1());
    for (const QByteArray& name : request.rawHeaderList()) {
        if (name.compare("Content-Length", Qt::CaseInsensitive) != 0)
            add(name, request.rawHeader(name));
    }
    if (isForwarded && !proxy.user().isEmpty())
        add("Proxy-Authorization", loginFor(proxy));
    add("Content-Length", QByteArray::number(body.size()));
    message.append("\r\n").append(body);
    return message;
}

} // namespace

StreamedPost::StreamedPost(SocketPool& pool, const QNetworkRequest& request, const QByteArray& body)
    : m_pool(pool), m_url(request.url()), m_unsent(messageOf(request, pool.proxyFor(m_url), body))
{
    if (QTcpSocket* kept = pool.takeKept(m_url)) {
        watch(kept);
        send();
        return;
    }
    pool.open(m_url, [this](QTcpSocket* socket) {
        watch(socket);
        if (const auto* secure = qobject_cast<QSslSocket*>(socket))
            connect(secure, &QSslSocket::encrypted, this, &StreamedPost::send, Qt::QueuedConnection);
        else
            connect(socket, &QTcpSocket::connected, this, &StreamedPost::send, Qt::QueuedConnection);
        connect(socket, &QTcpSocket::connected, socket,
                [socket] { socket->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    });
}

StreamedPost::~StreamedPost()
{
    m_socket->disconnect(this);
    // A server may answer before it has read the whole request.
    if (!m_breakdown && m_response.leavesConnectionUsable() && m_unsent.isEmpty() && m_socket->bytesToWrite() == 0)
        m_pool.keep(m_url, m_socket);
    else
        SocketPool::drop(m_socket);
}

void StreamedPost::watch(QTcpSocket* socket)
{
    m_socket = socket;
    // Queued, since a socket also signals from within the calls that are made to it.
    connect(
        socket, &QTcpSocket::readyRead, this, [this] { receive({}); }, Qt::QueuedConnection);
    connect(socket, &QTcpSocket::errorOccurred, this, [this](QAbstractSocket::SocketError error) {
        const Breakdown breakdown{error, m_socket->errorString()};
        QMetaObject::invokeMethod(
            this, [this, breakdown] { receive(breakdown); }, Qt::QueuedConnection);
    });
}

void StreamedPost::send()
{
    const QByteArray bytes = std::exchange(m_unsent, {});
    if (m_socket->state() != QAbstractSocket::ConnectedState)
        return;
    m_socket->write(bytes);
    m_socket->flush();
}

void StreamedPost::receive(const std::optional<Breakdown>& breakdown)
{
    if (isFinished())
        return;
    m_breakdown = breakdown;
    const qint64 available = m_socket->isOpen() ? m_socket->bytesAvailable() : 0;
    if (const Result<> fed = available > 0 ? m_response.feed(m_socket->read(available)) : Done{}; !fed)
        m_breakdown = {QAbstractSocket::UnknownSocketError, fed.error().message};
    emit advanced();
}

} // namespace belay
