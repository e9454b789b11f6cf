#include "app/sources/service/service_call.h"

#include "app/platform/logging/guarded.h"
#include "app/platform/net/network_pool.h"
#include "app/sources/relational/failure.h"
#include "models/base/enum_names.h"
#include "models/base/text.h"

#include <QEventLoop>
#include <QMetaEnum>
#include <QNetworkReply>
#include <QThread>
#include <QTimer>

namespace belay::service {
namespace {

constexpr qsizetype longestMessage = 1000;

/// What came over the wire.
struct Transfer
{
    bool sent = false;
    bool timedOut = false;
    int status = 0;
    QByteArray body;
    QString fault; ///< Empty if the reply is whole.
};

QNetworkRequest requestFor(const SourceConfig& source, const ServiceCall& request)
{
    QUrl url(source.url);
    const QString base = url.path(QUrl::FullyEncoded);
    url.setPath(base + (base.endsWith('/') ? "" : "/") + "ontology/" + request.call, QUrl::StrictMode);
    QNetworkRequest head(url);
    head.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    if (!source.token.isEmpty())
        head.setRawHeader("Authorization", "Bearer " + source.token.toUtf8());
    if (!request.idempotencyKey.isEmpty())
        head.setRawHeader("Idempotency-Key", request.idempotencyKey.toUtf8());
    return head;
}

Transfer transfer(const QNetworkRequest& head, const QByteArray& body, QDeadlineTimer deadline,
                  const std::stop_token& stop)
{
    Transfer result;
    QEventLoop loop;
    NetworkPool network;
    QNetworkReply* reply = network.post(head, body);
    QObject::connect(reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    QObject::connect(reply, &QNetworkReply::readyRead, &loop, [&] {
        result.body += reply->readAll();
        if (result.body.size() > relational::maxChangeBytes)
            reply->abort();
    });
    QTimer::singleShot(Milliseconds(deadline.remainingTime()), Qt::PreciseTimer, &loop, [&] {
        result.timedOut = true;
        reply->abort();
    });
    const std::stop_callback hangUp(
        stop, [reply] { QMetaObject::invokeMethod(reply, &QNetworkReply::abort, Qt::QueuedConnection); });
    loop.exec();

    const QNetworkReply::NetworkError error = reply->error();
    result.status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    result.sent = error != QNetworkReply::ConnectionRefusedError && error != QNetworkReply::HostNotFoundError
        && error != QNetworkReply::SslHandshakeFailedError;
    // Qt's own text for an error quotes the address.
    if (error != QNetworkReply::NoError && result.status < 300)
        result.fault = QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(error);
    return result;
}

Error trouble(ErrorCode code, const SourceConfig& source, const QString& problem)
{
    return {code, QString("The service behind the source \"%1\" %2").arg(source.name, problem)};
}

QString withoutSecrets(QString message, const SourceConfig& source)
{
    constexpr qsizetype shortestToken = 12;
    const QUrl url(source.url);
    QStringList secrets = url.path().split('/');
    secrets.removeIf([](const QString& segment) { return segment.size() < shortestToken; });
    secrets << source.token << url.password();
    secrets.removeAll(QString());
    for (const QString& secret : std::as_const(secrets))
        message.replace(secret, "(secret)");
    return shortened(message, longestMessage);
}

Error refusalIn(const SourceConfig& source, const QString& call, int status, const Result<Json>& body)
{
    const Json error = body ? member(*body, "error") : Json();
    const QString message = withoutSecrets(stringIn(member(error, "message")), source);
    const std::optional<ErrorCode> code = enumNamed<ErrorCode>(stringIn(member(error, "code")));
    if (status == 401 || (status == 403 && code != ErrorCode::Refused)) {
        return trouble(ErrorCode::Configuration, source,
                       QString("did not accept Belay's token (HTTP %1). %2").arg(status).arg(message).trimmed());
    }
    if (status >= 500 || status == 408 || status == 429) {
        return trouble(code == ErrorCode::Timeout ? *code : ErrorCode::Unavailable, source,
                       QString("is in trouble (HTTP %1). %2").arg(status).arg(message).trimmed());
    }
    if (message.isEmpty())
        return breach(source, call, QString("HTTP %1, and no error's message. Check the source's url").arg(status));

    using enum ErrorCode;
    const std::array callersFaults{NotFound, Conflict, CheckFailed, Refused, LimitExceeded, Timeout};
    return {code && std::ranges::count(callersFaults, *code) > 0 ? *code : Invalid, message};
}

} // namespace

Reply post(const SourceConfig& source, const ServiceCall& request, QDeadlineTimer deadline, Milliseconds timeLimit)
{
    // The network needs an event loop, and the caller's thread may already be inside one.
    Transfer got;
    Result<> ended = Done{};
    const std::unique_ptr<QThread> thread(QThread::create([&] {
        ended = guarded("a request to a service", [&] {
            got = transfer(requestFor(source, request), toBytes(request.body), deadline, request.stop);
        });
    }));
    thread->start();
    thread->wait();

    if (!ended)
        return {ended.error()};
    if (request.stop.stop_requested())
        return {trouble(ErrorCode::Conflict, source, "was not waited for, since the work was called off.")};
    if (got.timedOut) {
        return {trouble(ErrorCode::Timeout, source,
                        QString("did not answer within the time limit of %1 s. Try again, or raise the limit in "
                                "belay.json.")
                            .arg(std::chrono::duration<double>(timeLimit).count()))};
    }
    if (got.body.size() > relational::maxChangeBytes) {
        return {trouble(
            ErrorCode::LimitExceeded, source,
            QString("sent more than the limit of %1 MiB in one reply.").arg(relational::maxChangeBytes / mebibyte))};
    }
    if (!got.fault.isEmpty()) {
        const QString problem = got.sent ? "broke off before its reply was whole (%1). Try again."
                                         : "cannot be reached (%1). Check that it runs, and the source's url.";
        return {trouble(ErrorCode::Unavailable, source, problem.arg(got.fault)), 0, got.sent};
    }
    Result<Json> body = parseJson(got.body);
    if (got.status / 100 != 2)
        return {refusalIn(source, request.call, got.status, body), got.status, got.status / 100 != 4};
    if (!body || !body->is_object())
        return {breach(source, request.call, "something other than a JSON object"), got.status};
    return {std::move(body), got.status};
}

Error breach(const SourceConfig& source, const QString& call, const QString& problem)
{
    return trouble(ErrorCode::Unavailable, source,
                   QString("breaks the contract: it answered ontology/%1 with %2%3")
                       .arg(call, problem, problem.endsWith('.') ? "" : "."));
}

} // namespace belay::service
