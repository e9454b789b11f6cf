#pragma once

#include "app/server/host/host.h"

namespace belay {

/// A workspace's presence in Slack. It follows `belay.json`, and does nothing while that has no `slack`.
class SlackBridge : public QObject
{
    Q_OBJECT

public:
    /// An engine that is there for one command posts what that command does, and takes no clicks.
    SlackBridge(Host& host, bool isLasting, Milliseconds firstRetry);
    ~SlackBridge() override;

    /// It has nothing to send, or is waiting to try again.
    [[nodiscard]] bool isIdle() const;

signals:
    void becameIdle();

private:
    struct Parts;

    void reconfigure();

    Host& m_host;
    bool m_isLasting;
    Milliseconds m_firstRetry;
    std::unique_ptr<Connection> m_connection;
    std::unique_ptr<Parts> m_parts;
};

} // namespace belay
