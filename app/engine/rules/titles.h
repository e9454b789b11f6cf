#pragma once

#include "app/engine/rules/reviewed_rows.h"
#include "app/engine/rules/state.h"

namespace belay::rules {

/// Gives a new card its computed title, and tidies the one that its proposer wrote, if any.
void giveTitles(const State& state, Action& action, const ReviewedProposal& proposal);

} // namespace belay::rules
