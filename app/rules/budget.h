#pragma once

#include "models/domain/result.h"
#include "models/domain/session.h"

namespace belay::rules {

Result<> checkBudget(const Budget& budget);

/// One call's usage with its cost, if that can be known.
Usage priced(Usage usage, const std::optional<Price>& price);

/// Why the session's budget allows no further model call; empty if it does. A budget that cannot be measured,
/// for want of a price or a count, allows none.
QString budgetObjection(const Session& session);

} // namespace belay::rules
