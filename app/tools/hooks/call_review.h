#pragma once

#include "app/tools/hooks/hook_config.h"
#include "app/tools/hooks/hook_event.h"
#include "models/protocol/guest_commands.h"

namespace belay {

/// What only the agent's own machine can tell about a call: what it would write, where it runs, and whether it needs
/// no card or must never run. The guest and the patience are left for the caller.
CallTool reviewCall(const HookEvent& event, const HookSetup& setup);

} // namespace belay
