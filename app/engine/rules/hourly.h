#pragma once

/// How often a rule may allow a call in an hour.

#include "app/engine/rules/draft.h"

namespace belay::rules {

std::optional<int> hourlyLimit(const Rule& rule, ActionKind kind);

/// Counts one more use of the rule, unless it has had all of its uses in the last hour.
bool useRule(Draft& draft, const Rule& rule, ActionKind kind);

} // namespace belay::rules
