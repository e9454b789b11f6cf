#pragma once

#include "app/providers/model.h"
#include "app/rules/steps.h"

namespace belay {

/// The request for a turn, from the agent's stored transcript. A message that arrived while the agent was busy is
/// moved to the turn that takes it up, and results are put in the order of their calls, so each request starts
/// with the one before it.
ModelRequest requestFor(const CallModel& step, std::vector<Message> transcript);

} // namespace belay
