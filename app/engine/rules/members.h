#pragma once

#include "app/engine/rules/inputs.h"
#include "app/engine/rules/state.h"

namespace belay::rules {

/// Keeps a member's command to their own sessions and cards. Those of others do not exist for them.
Result<> checkMemberMay(const State& state, const CommandInput& request);

} // namespace belay::rules
