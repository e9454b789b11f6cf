#pragma once

#include "app/engine/rules/state.h"
#include "models/records/proposal.h"

namespace belay::rules {

/// Gives a new card its computed title, and tidies the one that its proposer wrote, if any.
void giveTitles(const State& state, Action& action, const Proposal& proposal);

} // namespace belay::rules
