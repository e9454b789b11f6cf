#pragma once

#include "app/server/host/host.h"
#include "app/server/slack/slack_api.h"

#include <QTimer>

#include <deque>
#include <map>
#include <set>

namespace belay {

/// Keeps one message in Slack for each card, saying what the card says now, and posts reports and alarms. It makes
/// one call at a time. Where the messages are is kept in the store, so a later Belay brings them up to date.
class SlackPoster : public QObject
{
    Q_OBJECT

public:
    /// With `catchesUp` it also posts the cards that were waiting before it, and corrects what has changed since.
    SlackPoster(Host& host, SlackApi& api, Milliseconds firstRetry, bool catchesUp);

    [[nodiscard]] bool isIdle() const;
    /// The configuration has changed, and with it perhaps what each message should say.
    void lookAgain();

signals:
    void becameIdle();

private:
    void load(bool catchesUp);
    void follow(const Update& update);
    void announce(const Event& event, const Update& update);
    void markDue(const ActionId& id);
    void work();
    void postNotice();
    void readCard(const ActionId& id);
    void show(const Action& card, const RowChanges& rows);
    void keep(const SlackPost& post);
    /// Ends the call under way. After a failure the next one waits.
    void finish(const SlackReply& reply = {});

    Host& m_host;
    SlackApi& m_api;
    Milliseconds m_firstRetry;
    std::unique_ptr<Connection> m_connection;
    std::map<ActionId, SlackPost> m_posts;
    std::deque<ActionId> m_due;
    std::set<ActionId> m_isDue;
    ActionId m_latest;          ///< The last to have left `m_due`. Its first message may still be on its way.
    std::deque<Json> m_notices; ///< Each is the arguments of `chat.postMessage`.
    QTimer m_pause;
    int m_failures = 0;
    bool m_isBusy = true;
    bool m_isLoaded = false;
};

} // namespace belay
