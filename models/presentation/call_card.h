#pragma once

/// What the command line and the desktop show for an action that is not a change to rows.

#include "models/presentation/text_diff.h"
#include "models/records/action.h"

namespace belay {

/// Everything that the call would do: its command or its diff, and each argument that those do not show.
std::vector<DiffLine> callLines(const Action& action, const RowChanges& changes);

/// What an approval of it promises.
QString callGuarantee(const Action& action);

/// Whether its card offers to allow the tool from now on. Rows are what an operator is there to see, so theirs does
/// not.
bool offersAllowance(const Action& action);

} // namespace belay
