#include "app/platform/remote/json_client.h"

#include "app/platform/remote/dialer.h"
#include "models/base/limits.h"

#include <QNetworkReply>
#include <QSslConfiguration>
#include <QTimer>

namespace belay {
namespace {

constexpr auto jsonReplyTime = std::chrono::seconds(15);
constexpr qsizetype largestJsonReply = mebibyte;

Result<JsonReply> jsonReplyOf(QNetworkReply& reply)
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    const bool wasCut = reply.error() == QNetworkReply::OperationCanceledError;
    if (status == 0 || wasCut) {
        return Error{
            ErrorCode::Unavailable,
            QString("Cannot reach %1: %2.")
                .arg(reply.url().authority(), wasCut ? "its answer was too slow or too long" : reply.errorString())};
    }
    Result<Json> body = parseJson(reply.readAll());
    return JsonReply{status, body ? *std::move(body) : Json()};
}

} // namespace

void JsonClient::send(const JsonRequest& request, QObject* context, const Handler& done)
{
    QNetworkRequest outgoing(request.url);
    outgoing.setRawHeader("Accept", "application/json");
    if (!request.authorization.isEmpty())
        outgoing.setRawHeader("Authorization", request.authorization);
    if (!request.contentType.isEmpty())
        outgoing.setRawHeader("Content-Type", request.contentType);
    if (request.url.scheme() == "https") {
        const Result<QList<QSslCertificate>> authorities = privateAuthorities();
        if (!authorities)
            return done(authorities.error());
        QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + *authorities);
        outgoing.setSslConfiguration(tls);
    }

    QNetworkReply* reply =
        request.contentType.isEmpty() ? m_network.get(outgoing) : m_network.post(outgoing, request.body);
    QTimer::singleShot(jsonReplyTime, reply, &QNetworkReply::abort);
    QObject::connect(reply, &QNetworkReply::readyRead, reply, [reply] {
        if (reply->bytesAvailable() > largestJsonReply)
            reply->abort();
    });
    QObject::connect(context, &QObject::destroyed, reply, &QObject::deleteLater);
    QObject::connect(reply, &QNetworkReply::finished, context, [reply, done] {
        reply->deleteLater();
        done(jsonReplyOf(*reply));
    });
}

Result<QList<QSslCertificate>> privateAuthorities()
{
    const QString path = qEnvironmentVariable("SSL_CERT_FILE");
    if (path.isEmpty())
        return QList<QSslCertificate>();
    Result<QList<QSslCertificate>> authorities = wire::loadAuthorities(path);
    if (!authorities)
        return Error{ErrorCode::Configuration, "SSL_CERT_FILE: " + authorities.error().message};
    return authorities;
}

} // namespace belay
