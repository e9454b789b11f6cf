#pragma once

#include "app/config/server_spec.h"
#include "app/tools/mcp/log_tail.h"
#include "app/tools/mcp/peer.h"
#include "app/tools/mcp/tool.h"

#include <QElapsedTimer>

namespace belay::mcp::client {

/// Keeps one server connected and knows its tools. It belongs to the thread that made it, and never blocks it.
/// Make a `Call` to use a tool. Destroying the client kills the server; `close` first lets it leave in peace.
class Client : public QObject
{
    Q_OBJECT

public:
    enum class State {
        Starting,
        Ready,
        Failed, ///< Until the next attempt, which comes by itself.
        Closed,
    };

    /// Begins to connect once the event loop runs.
    explicit Client(ServerSpec spec, QObject* parent = nullptr);
    ~Client() override;

    [[nodiscard]] const ServerSpec& spec() const { return m_spec; }
    [[nodiscard]] State state() const { return m_state; }
    /// Why it is not ready.
    [[nodiscard]] const QString& problem() const { return m_problem; }
    /// The same with the last lines that the server itself logged, which usually hold the cause.
    [[nodiscard]] QString problemWithLog() const;
    [[nodiscard]] const QString& revision() const { return m_revision; }
    /// The last list, which stays while the server is down.
    [[nodiscard]] const std::vector<Tool>& tools() const { return m_tools; }
    [[nodiscard]] const Tool* tool(const QString& name) const;
    /// The end of its standard error, with Belay's own remarks.
    [[nodiscard]] QString log() const { return m_log.text(); }
    /// Text that may quote the server: short, on one line, and without secrets.
    [[nodiscard]] QString presentable(const QString& text) const;
    [[nodiscard]] int restarts() const { return std::max(0, m_starts - 1); }
    /// How long the current or last wait between attempts is.
    [[nodiscard]] Milliseconds backOff() const { return m_retry.intervalAsDuration(); }

    /// Cuts the wait after a failure short.
    void reconnectNow();
    /// Calls `then`, later, when no attempt to connect or to read the tools is under way.
    void whenSettled(QObject* context, std::function<void()> then);
    /// Null unless it is ready.
    [[nodiscard]] Peer* readyPeer() const { return m_state == State::Ready ? m_peer : nullptr; }
    /// Emits `closed`, later, when the server has gone.
    void close();

signals:
    /// The state or the tools.
    void changed();
    void logged();
    void closed();

private:
    struct Waiter
    {
        QPointer<QObject> context;
        std::function<void()> then;
    };

    void start();
    void connectPeer(bool withProbe);
    void watchTools(Peer& peer, const Json& capabilities);
    void lose(const Error& why, bool diedOfProbe);
    void setState(State state, const QString& problem = {});
    void releaseWaiters();
    void note(const QString& remark);

    ServerSpec m_spec;
    LogTail m_log;
    State m_state = State::Starting;
    QString m_problem;
    QString m_revision;
    std::vector<Tool> m_tools;
    bool m_toolsOutdated = false;
    Peer* m_peer = nullptr;
    QTimer m_startDeadline;
    QTimer m_retry;
    QElapsedTimer m_readyFor;
    int m_starts = 0;
    int m_failures = 0; ///< In a row.
    std::vector<Waiter> m_waiters;
};

constexpr auto enumNames(Client::State /*tag*/)
{
    return std::array{"starting", "ready", "failed", "closed"};
}

} // namespace belay::mcp::client
