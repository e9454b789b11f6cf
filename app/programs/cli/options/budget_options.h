#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// `--max-tokens`, `--max-cost`, `--max-calls` and `--max-rows`.
std::vector<Option> budgetOptions();
bool namesABudget(const Arguments& arguments);
/// Changes the parts of `budget` that those options name. On failure it has ended the invocation.
[[nodiscard]] bool readBudget(Invocation& invocation, Budget& budget);

} // namespace belay
