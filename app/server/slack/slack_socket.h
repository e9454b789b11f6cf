#pragma once

#include "app/server/slack/slack_api.h"

#include <QPointer>
#include <QTimer>

class QWebSocket;

namespace belay {

/// Keeps a connection of Slack's Socket Mode open, so that clicks and commands arrive with no public address.
class SlackSocket : public QObject
{
    Q_OBJECT

public:
    /// Must be called once for each envelope, within three seconds. The payload may be null.
    using Acknowledge = std::function<void(const Json& payload)>;
    using Receiver = std::function<void(const QString& type, const Json& payload, const Acknowledge& acknowledge)>;

    SlackSocket(SlackApi& api, Milliseconds firstRetry, Receiver receiver);
    ~SlackSocket() override;

private:
    void askForAddress();
    void dial(const QUrl& url);
    void receive(QWebSocket* socket, const QString& text);
    void beat();
    /// Dials again unless a newer socket has taken its place.
    void drop(QWebSocket* socket, const QString& cause);
    void retryLater(const QString& cause, Milliseconds atLeast = {});

    SlackApi& m_api;
    Milliseconds m_firstRetry;
    Receiver m_receiver;
    QPointer<QWebSocket> m_newest;
    QPointer<QWebSocket> m_leaving; ///< It may still bring clicks until the newest has been greeted.
    QTimer m_retry;
    QTimer m_heartbeat;
    int m_failures = 0;
    bool m_wasHeard = false; ///< Since the last beat.
};

} // namespace belay
