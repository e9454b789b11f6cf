#pragma once

#include "app/server/host/host.h"

#include <QThread>

namespace belay {

class Server;

/// An engine in this process, with a server on a thread of its own for the workspace's other programs and webhooks.
/// Destroying it first answers their requests under way.
class ServedEngine
{
public:
    /// Fails with `Conflict` when another process runs the workspace's engine.
    static Result<std::unique_ptr<ServedEngine>> start(const HostOptions& options);

    ServedEngine(std::unique_ptr<Host> host, const HostOptions& options, Timestamp startedAt);
    ~ServedEngine();

    [[nodiscard]] Host& host() const { return *m_host; }

private:
    std::unique_ptr<Host> m_host;
    QThread m_thread;
    QObject m_anchor;                 ///< Lives on the thread, to run things there.
    std::unique_ptr<Server> m_server; ///< Only touched on the thread.
};

} // namespace belay
