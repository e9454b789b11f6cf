#pragma once

#include "app/server/cluster/election.h"

#include <QFile>

namespace belay {

/// One of the processes that share a store. Its ports stay open whoever leads, and pass every connection on to the
/// leader, even when that is itself, so a client meets the same rules on any of them. It belongs to the thread that
/// made it.
class Node : public QObject
{
    Q_OBJECT

public:
    explicit Node(NodeOptions options);
    ~Node() override;

    /// Opens a port for holders of tokens, and returns its number.
    Result<quint16> listen(const PortOptions& options);
    /// Begins to stand by, and to answer the workspace's own programs. Unless it is a server, it fails with `Conflict`
    /// if another process answers those. A server's clients reach it at `advertised`.
    Result<> join(const QUrl& advertised = {});
    /// Any thread may ask.
    [[nodiscard]] bool leads() const { return m_leads; }

    /// Takes no new connection, hands the lease on and lets the requests under way end. `stopped` follows.
    void shutDown();

signals:
    void stopped();

private:
    Result<quint16> open(const PortOptions& options, const QString& localSecretDigest);
    Result<> listenLocally();
    void stopListeningLocally();
    void follow(const Standing& standing);
    void finishRelays();
    void stopIfDrained();
    void stop();

    NodeOptions m_options;
    Standing m_standing;
    std::atomic<bool> m_leads = false;
    std::vector<std::unique_ptr<http::Listener>> m_listeners;
    QFile m_announcerLock; ///< Open while this process is the one that `.belay/engine.json` names.
    QTimer m_announcing;
    enum class Phase { Serving, Withdrawing, Draining, Stopped } m_phase = Phase::Serving;
    std::unique_ptr<Election> m_election;
};

} // namespace belay
