#pragma once

#include "app/sources/relational/trial.h"

namespace belay::relational {

/// Writes the plan's `rows` in the session's transaction, with triggers and foreign keys at work, and gives the net
/// changes. Only the columns that the plan's statements set are written; without statements, all that are not set when
/// run. It fails with a conflict if somebody has changed one of those since, or if a row does not end as it is given.
RowChanges writeGivenRows(const Job& job);

} // namespace belay::relational
