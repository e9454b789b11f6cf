#pragma once

#include "models/client/connection.h"

#include <memory>

namespace belay::mcp {

struct ServingOptions
{
    bool operatorTools = false;
    /// How long a call is held before it is answered with "pending". Most clients give up after a minute.
    Milliseconds hold = std::chrono::seconds(50);
};

/// What it takes to serve one client. Its connections must outlive whatever uses it.
struct ClientSetup
{
    using Login = std::function<Result<std::unique_ptr<Connection>>(const QString& token)>;

    Connection& connection;
    ServingOptions options;
    Login login;           ///< For an `operator_key`.
    Connection& witness;   ///< Sees how an action of another client ends, for `execute_action`.
    QString clientName;    ///< From its handshake, if it had one.
    bool isShared = false; ///< By all of a token's clients that have no session, whose requests' ids may be equal.
};

} // namespace belay::mcp
