#pragma once

/// A store that has been taken back in time, while the world has gone on.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Changes nothing unless the input shows that the store is behind.
Result<> handle(Draft& draft, const StoreChecked& input);

} // namespace belay::rules
