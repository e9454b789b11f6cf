#include "app/platform/remote/dialer.h"

#include "app/platform/remote/wire.h"
#include "models/base/text.h"

#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QWebSocket>

namespace belay::wire {
namespace {

constexpr auto dialTime = std::chrono::seconds(10);

QNetworkProxy proxyFor(const QUrl& url)
{
    return {isLoopbackHost(url.host()) ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy};
}

} // namespace

Result<QList<QSslCertificate>> loadAuthorities(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{ErrorCode::Configuration, QString("Cannot read %1: %2.").arg(path, file.errorString())};
    QList<QSslCertificate> certificates = QSslCertificate::fromDevice(&file);
    if (certificates.isEmpty())
        return Error{ErrorCode::Configuration, path + " holds no certificate in PEM form."};
    return certificates;
}

Dialer::Dialer(EngineAddress address, const QList<QSslCertificate>& authorities, Outcome done)
    : m_address(std::move(address)),
      m_done(std::move(done)),
      m_request(m_address.base.resolved(QUrl(attachPath))),
      m_socket(new QWebSocket(QString(), QWebSocketProtocol::VersionLatest, this))
{
    m_request.setRawHeader("Authorization", "Bearer " + m_address.token.toUtf8());
    if (!authorities.isEmpty()) {
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + authorities);
        m_request.setSslConfiguration(tls);
        m_socket->setSslConfiguration(tls);
    }

    connect(m_socket, &QWebSocket::connected, this, [this] { finish(m_socket); });
    connect(m_socket, &QWebSocket::sslErrors, this, [this](const QList<QSslError>& errors) {
        finish(Error{ErrorCode::Unavailable,
                     QString("The certificate of %1 is not trusted: %2. Check the link's host; for a private "
                             "authority, set SSL_CERT_FILE to its certificate.")
                         .arg(m_address.location, errors.value(0).errorString())});
    });
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    connect(m_socket, &QWebSocket::errorOccurred, this, &Dialer::askWhy);
#else
    connect(m_socket, qOverload<QAbstractSocket::SocketError>(&QWebSocket::error), this, &Dialer::askWhy);
#endif
    QTimer::singleShot(dialTime, this, [this] { finish(unreachable("it did not answer in time")); });

    QNetworkRequest handshake = m_request;
    QUrl url = handshake.url();
    url.setScheme(url.scheme() == "https" ? "wss" : "ws");
    handshake.setUrl(url);
    m_socket->setProxy(proxyFor(url));
    m_socket->open(handshake);
}

/// QWebSocket tells neither the status nor the body of a refusal, so the same request is made as plain HTTP.
void Dialer::askWhy()
{
    m_socket->disconnect(this);
    auto* network = new QNetworkAccessManager(this);
    network->setProxy(proxyFor(m_request.url()));
    network->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    QNetworkReply* reply = network->get(m_request);
    reply->setReadBufferSize(maxHeaderBytes);
    connect(reply, &QNetworkReply::finished, this, [this, reply] { finish(explain(*reply)); });
}

Error Dialer::explain(QNetworkReply& reply) const
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status == 0)
        return unreachable(reply.errorString());
    const Result<Json> body = parseJson(reply.read(maxHeaderBytes));
    const Json refusal = body ? member(*body, "error") : Json();
    const std::optional<ErrorCode> code = enumNamed<ErrorCode>(stringIn(member(refusal, "code")));
    if (!code)
        return unreachable(QString("something else answered there, with HTTP status %1").arg(status));
    if (status == 426)
        return unreachable("the WebSocket did not open; a proxy in between must pass WebSockets on");
    const QString message = revealInvisible(shortened(stringIn(member(refusal, "message")), 500));
    return {*code, QString("%1 refused the connection. %2").arg(m_address.location, message)};
}

Error Dialer::unreachable(const QString& reason) const
{
    return {ErrorCode::Disconnected, QString("Cannot reach Belay at %1: %2.").arg(m_address.location, reason)};
}

void Dialer::finish(const Result<QWebSocket*>& outcome)
{
    m_socket->disconnect(this);
    if (m_done)
        std::exchange(m_done, nullptr)(outcome);
}

} // namespace belay::wire
