#pragma once

#include "app/programs/cli/text/diff.h"

namespace belay {

/// The command, diff or arguments of an action that is not a change to rows. A `width` of 0 wraps nothing.
Diff renderCall(const Action& action, const RowChanges& changes, Detail detail, int width);

} // namespace belay
