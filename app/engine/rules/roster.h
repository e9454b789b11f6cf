#pragma once

#include "app/engine/rules/state.h"

namespace belay::rules {

/// Sets the fields of a session that follow from its status and its agents: who is doing what, and who needs a
/// person.
void describeWork(const State& state, Session& session, Timestamp now);

} // namespace belay::rules
