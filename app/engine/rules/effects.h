#pragma once

/// Comparing what a card changes with a rule's `effect`.

#include "models/records/rule.h"

namespace belay::rules {

/// For a rule that allows: whether all of the change lies within the effect.
bool staysWithin(const RuleEffect& limit, const std::vector<TableTally>& change);
/// For a rule that asks or denies: whether enough of the change is of the kind that the effect names.
bool reaches(const RuleEffect& threshold, const std::vector<TableTally>& change);

} // namespace belay::rules
