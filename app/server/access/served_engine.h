#pragma once

#include "app/server/host/host.h"

#include <QThread>

namespace belay {

class Node;
class Server;

/// An engine in this process, with a server on a thread of its own for the workspace's other programs and webhooks.
/// Destroying it first answers their requests under way. Where servers share the store it is one of them instead, and
/// runs the engine only while no other does.
class ServedEngine
{
public:
    /// Fails with `Conflict` when another process runs the workspace's engine.
    static Result<std::unique_ptr<ServedEngine>> start(const HostOptions& options);

    ServedEngine();
    ~ServedEngine();

    /// Null where the store is shared: the engine may then move, and is reached through the announced port.
    [[nodiscard]] Host* host() const { return m_host.get(); }
    [[nodiscard]] bool runsEngine() const;

private:
    Result<> serveAlone(const HostOptions& options);
    Result<> join(const QString& store, const HostOptions& options);

    std::unique_ptr<Host> m_host;
    QThread m_thread;
    QObject m_anchor;                 ///< Lives on the thread, to run things there.
    std::unique_ptr<Server> m_server; ///< Only touched on the thread.
    std::unique_ptr<Node> m_node;     ///< The same, in its place.
};

} // namespace belay
