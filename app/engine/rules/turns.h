#pragma once

/// An agent's loop: a model call, then one result for each tool call, then the next model call.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<> handle(Draft& draft, const ModelAnswered& input);
Result<> handle(Draft& draft, const ModelRetried& input);

} // namespace belay::rules
