#pragma once

#include "app/engine/rules/draft.h"
#include "app/engine/rules/inputs.h"

/// Which rows of a watch are new.
namespace belay::rules {

Result<> handle(Draft& draft, const WatchRead& input);

} // namespace belay::rules
