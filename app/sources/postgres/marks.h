#pragma once

/// What the SQL behind each captured value says about it.

#include "app/sources/postgres/capture.h"
#include "app/sources/postgres/writes.h"

namespace belay::postgres {

/// Fills in `setWhenRun`. It goes by the SQL rather than by running twice, so that a date that has not moved, or two
/// random values that happen to agree, give the same answer as any others.
void markSetWhenRun(std::vector<CapturedRow>& rows, const std::vector<Write>& writes, const Routines& routines);

/// Fills in `mayHoldHidden`, erring on the side of hiding.
void markHiddenCopies(std::vector<CapturedRow>& rows, const std::vector<Write>& writes, const Routines& routines,
                      const std::vector<Statement>& effects, const Schema& schema);

} // namespace belay::postgres
