#pragma once

#include "app/engine/rules/change.h"

namespace belay {

/// Whether one input's change keeps Belay's promise for every action that it touches. It knows nothing of how the rules
/// got there, so a fault in them cannot pass as well here. The error is `Internal`, and holds no data.
Result<> checkInvariants(const State& before, const Change& change);

} // namespace belay
