#include "app/server/webhooks/webhook_post.h"

#include "models/base/back_off.h"
#include "models/base/text.h"
#include "models/presentation/webhook_message.h"

#include <QMetaEnum>
#include <QNetworkAccessManager>
#include <QNetworkReply>

namespace belay {
namespace {

constexpr auto attemptTime = std::chrono::seconds(10);

} // namespace

WebhookPost::WebhookPost(QNetworkAccessManager& network, WebhookConfig webhook, const QString& text,
                         Milliseconds firstRetry)
    : m_network(network),
      m_webhook(std::move(webhook)),
      m_body(toBytes(webhookMessage(QUrl(m_webhook.url), text))),
      m_firstRetry(firstRetry)
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &WebhookPost::attempt);
    attempt();
}

void WebhookPost::hurry()
{
    m_attemptsLeft = 0;
    if (m_retry.isActive())
        m_retry.start(0);
}

void WebhookPost::attempt()
{
    --m_attemptsLeft;
    QNetworkRequest request{QUrl(m_webhook.url)};
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    QNetworkReply* reply = m_network.post(request, m_body);
    reply->setParent(this);
    reply->setReadBufferSize(maxHeaderBytes);
    QTimer::singleShot(attemptTime, reply, &QNetworkReply::abort);
    connect(reply, &QNetworkReply::readyRead, this, [reply] { reply->readAll(); });
    connect(reply, &QNetworkReply::finished, this, [this, reply] { judge(*reply); });
}

void WebhookPost::judge(QNetworkReply& reply)
{
    reply.deleteLater();
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if ((status == 0 || status == 408 || status == 429 || status >= 500) && m_attemptsLeft > 0) {
        const Milliseconds asked = std::chrono::seconds(std::clamp(reply.rawHeader("Retry-After").toInt(), 0, 300));
        m_retry.start(std::max(backOffAfter(2 * m_retries++, m_firstRetry, 16 * m_firstRetry), asked));
        return;
    }
    if (status / 100 != 2) {
        // Qt's own text for an error quotes the address, which is a secret.
        const QString cause = status != 0
            ? QString("HTTP status %1").arg(status)
            : QString(QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(reply.error()));
        qWarning("A message to the webhook \"%s\" was not delivered: %s.", qPrintable(m_webhook.name),
                 qPrintable(cause));
    }
    deleteLater();
    emit finished();
}

} // namespace belay
