#pragma once

#include "app/engine/loop/adapters.h"

namespace belay {

/// `decide`, as the engine calls it: with the readings of agents' files that the input turns out to need, and with a
/// change that breaks an invariant logged and refused.
Result<Decision> decideChecked(const State& state, const Input& input, Context context, const Configuration& files);

} // namespace belay
