#pragma once

/// Approving a stale card's replacement without the columns that others keep changing.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// For `Always`, the engine writes `belay.json` before it keeps the change.
Result<> ignoreOthersChanges(Draft& draft, ActionRecord& record, Ignoring ignoring);

} // namespace belay::rules
