#pragma once

#include "app/sources/source.h"
#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// Compiles every statement and runs none.
void validatePlan(Database& database, const Schema& schema, const Plan& plan);

/// Runs the checks and the effects in the caller's transaction, and says what changed, which may be nothing.
Preview runPlan(Database& database, const Schema& schema, const Plan& plan, int maxRows);

} // namespace belay::sqlite
