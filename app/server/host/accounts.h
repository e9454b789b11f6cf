#pragma once

/// Who a program on this machine is. The system says so, never the program or its environment.

#include "models/records/actor.h"

#include <optional>

namespace belay {

/// This process's account. It can open the workspace's files, and so is an admin.
Actor localActor();

/// One that another server of the workspace has vouched for.
Actor accountNamed(const QString& name);

/// The account whose program holds the near end of an open connection between two ports of 127.0.0.1.
std::optional<Actor> actorConnecting(quint16 fromPort, quint16 toPort);

} // namespace belay
