#pragma once

#include "app/tools/hooks/hook_config.h"
#include "app/tools/hooks/hook_event.h"
#include "models/protocol/guest_commands.h"

namespace belay {

/// What an event that asks nothing says about the agent and its calls, if anything. The guest is left for the caller.
std::optional<VisitGuest> statusIn(const HookEvent& event, CodingAgent agent);

} // namespace belay
