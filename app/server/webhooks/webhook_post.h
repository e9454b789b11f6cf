#pragma once

#include "app/config/config.h"

#include <QObject>
#include <QTimer>

class QNetworkAccessManager;
class QNetworkReply;

namespace belay {

/// Delivers one text to one webhook, with a few retries. It deletes itself when it has succeeded or given up.
class WebhookPost : public QObject
{
    Q_OBJECT

public:
    /// Each later retry waits four times as long as the one before.
    WebhookPost(QNetworkAccessManager& network, WebhookConfig webhook, const QString& text, Milliseconds firstRetry);

    /// Makes the attempt under way the last, or else makes a last one now.
    void hurry();

signals:
    void finished();

private:
    void attempt();
    void judge(QNetworkReply& reply);

    QNetworkAccessManager& m_network;
    WebhookConfig m_webhook;
    QByteArray m_body;
    QTimer m_retry;
    Milliseconds m_firstRetry;
    int m_retries = 0;
    int m_attemptsLeft = 4;
};

} // namespace belay
