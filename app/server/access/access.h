#pragma once

#include "app/server/host/host.h"

namespace belay {

/// A program's way to an engine: the one that already serves a workspace, one of its own, or a server's.
class Access
{
public:
    /// Attaches to the workspace's running engine, or else starts one in this process, which the workspace's other
    /// programs then reach on loopback. When an engine that it is attached to goes away, it takes over or attaches to
    /// whichever program did. If that engine left in order, the connection goes through `Connecting`, and requests
    /// wait.
    static Result<std::unique_ptr<Access>> toWorkspace(const HostOptions& options);

    /// Attaches to the workspace's running engine, and starts none. If there is none, the connection's state says so.
    static std::unique_ptr<Access> toRunningEngine(const QString& workspace);

    /// Attaches to `http[s]://HOST:PORT/TOKEN/`, or to the address of a server at which `belay login` got a token.
    /// Other servers of the same workspace may follow, after commas; one without a token takes the first's.
    /// Only the link's form is checked here: whether the server answers shows in the connection's state.
    /// `SSL_CERT_FILE` may name a private authority to trust.
    static Result<std::unique_ptr<Access>> toLink(const QString& link);

    virtual ~Access() = default;

    virtual Connection& connection() = 0;
    /// Another connection to the same engine, as the holder of `token`. A wrong one shows in its first reply.
    [[nodiscard]] virtual std::unique_ptr<Connection> connectWith(const QString& token) const = 0;

    /// Whether the engine runs in this process, so that agents stop working when it ends. A take-over changes this.
    [[nodiscard]] virtual bool ownsEngine() const = 0;
};

} // namespace belay
