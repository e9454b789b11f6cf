#include "app/server/slack/slack_api.h"

#include "models/base/limits.h"
#include "models/base/text.h"

#include <QMetaEnum>
#include <QNetworkReply>
#include <QTimer>

namespace belay {
namespace {

constexpr std::chrono::seconds slackCallTime{15};

SlackReply readSlackReply(QNetworkReply& reply)
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    const Result<Json> body = parseJson(reply.isOpen() ? reply.read(mebibyte) : QByteArray());
    if (status == 200 && body && member(*body, "ok") == true)
        return {*body};
    const QString named = body ? revealInvisible(shortened(stringIn(member(*body, "error")), 80)) : QString();
    const QString unnamed = status != 0
        ? QString("HTTP status %1").arg(status)
        : QString(QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(reply.error()));
    return {.error = named.isEmpty() ? unnamed : named,
            .isPassing = named.isEmpty() || status == 429 || status >= 500,
            .retryAfter = std::chrono::seconds(std::clamp(reply.rawHeader("Retry-After").toInt(), 0, 3'600))};
}

} // namespace

void SlackApi::callAsBot(const QString& method, const Json& arguments, QObject* context, const Replied& done)
{
    call(method, m_config.botToken, arguments, context, done);
}

void SlackApi::openConnection(QObject* context, const Replied& done)
{
    call("apps.connections.open", m_config.appToken, Json::object(), context, done);
}

void SlackApi::call(const QString& method, const QString& token, const Json& arguments, QObject* context,
                    const Replied& done)
{
    QNetworkRequest request{QUrl(m_config.baseUrl + method)};
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json; charset=utf-8");
    request.setRawHeader("Authorization", "Bearer " + token.toUtf8());
    QNetworkReply* reply = m_network.post(request, toBytes(arguments));
    reply->setReadBufferSize(mebibyte);
    QTimer::singleShot(slackCallTime, reply, &QNetworkReply::abort);
    QObject::connect(reply, &QNetworkReply::finished, reply, &QObject::deleteLater);
    QObject::connect(reply, &QNetworkReply::finished, context, [reply, done] { done(readSlackReply(*reply)); });
}

QString explainSlackError(const QString& error)
{
    if (error == "not_in_channel" || error == "channel_not_found")
        return error + ". Check the channel's id, and invite the app to it with /invite.";
    if (error == "missing_scope")
        return error + ". Install the app from the manifest in Belay's manual.";
    if (QStringList{"invalid_auth", "not_authed", "token_revoked", "account_inactive", "not_allowed_token_type"}
            .contains(error))
        return error + ". Check the tokens under \"slack\" in belay.json.";
    return error + '.';
}

} // namespace belay
