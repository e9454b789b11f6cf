#pragma once

#include "app/server/host/host.h"
#include "app/server/webhooks/webhook_post.h"

#include <QNetworkAccessManager>

#include <deque>

namespace belay {

struct WebhookTiming
{
    Milliseconds gather = std::chrono::seconds(2); ///< What happens within this time makes one message.
    Milliseconds firstRetry = std::chrono::seconds(2);
};

/// Tells the workspace's webhooks when a person is needed. A message names records and counts rows, but holds no
/// value, parameter, prompt or token, since it leaves the machine. The exception is an automation's report, which
/// goes only to the webhook that it names.
class Webhooks : public QObject
{
    Q_OBJECT

public:
    /// It also reports what happened from `since` until now, such as what the engine found when it started. On a
    /// store that servers share, it goes on from where the last leader had got to.
    Webhooks(Host& host, Timestamp since, const WebhookTiming& timing);

    /// Sends what waits without further delay or retries, as before an exit.
    void hurry();
    [[nodiscard]] bool isIdle() const;

signals:
    void becameIdle();

private:
    struct Notice
    {
        QString line;
        ActionId proposal; ///< If the notice is pointless once that is decided.
        qint64 seq = 0;    ///< Of its event.
    };

    /// One webhook's line of messages. While it is slow to take one, notices gather for the next.
    struct Queue
    {
        std::vector<Notice> notices;
        qint64 unlisted = 0;
        qint64 firstUnlisted = 0;
        std::deque<Notice> reports; ///< Each is a message of its own.
        QPointer<WebhookPost> post;
        qint64 firstPosted = 0;

        /// The oldest event that it has yet to deliver, or `none`.
        [[nodiscard]] qint64 oldest(qint64 none) const;
    };

    void lookBack(Timestamp since);
    /// Notes the first of the missed events with its records as they are now, and then the rest.
    void noteMissed();
    [[nodiscard]] bool hasHeard(const QString& webhook, const Event& event) const;
    void keepCursors(bool isUrgent);
    void follow(const Update& update);
    void note(const Event& event, const std::vector<Action>& actions);
    void noteReport(const Event& event, const Update& update);
    void sendWaiting();
    static QString takeNotices(Queue& queue, const QString& workspaceName);
    void post(Queue& queue, const WebhookConfig& webhook, const QString& text);

    Host& m_host;
    WebhookTiming m_timing;
    std::unique_ptr<Connection> m_connection;
    std::optional<qint64> m_firstFollowed;
    qint64 m_lookedBackTo = 0;
    qint64 m_newest = 0;
    Json m_told; ///< For each webhook, the last event of which it was told before this began.
    std::deque<Event> m_missed;
    bool m_lookingBack = false;
    bool m_hurried = false;
    QTimer m_gather;
    std::map<QString, Queue> m_queues;
    std::unique_ptr<QNetworkAccessManager> m_network; ///< Made when first needed, and the parent of the posts.
};

} // namespace belay
