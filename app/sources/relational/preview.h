#pragma once

#include "app/sources/relational/trial.h"

namespace belay::relational {

/// Tries the plan as often as it takes to see what varies, rehearses its undo, and keeps nothing.
Preview previewOf(const Job& job);

} // namespace belay::relational
