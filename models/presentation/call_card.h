#pragma once

/// What the command line and the desktop show for an action that is not a change to rows.

#include "models/presentation/text_diff.h"
#include "models/records/action.h"

namespace belay {

/// Everything that the call would do: its command or its diff, and each argument that those do not show.
std::vector<DiffLine> callLines(const Action& action, const RowChanges& changes);

} // namespace belay
