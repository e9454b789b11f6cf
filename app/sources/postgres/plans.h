#pragma once

#include "app/sources/postgres/schema.h"
#include "app/sources/source.h"

namespace belay::postgres {

/// Has the server plan every statement, which checks names, types and rights, and runs none.
void validatePlan(Connection& connection, const Schema& schema, const Plan& plan);

/// Runs the checks and the effects in the writer's transaction, and says what changed, which may be nothing.
Preview runPlan(Connection& writer, Connection& witness, const Schema& schema, const Plan& plan, int maxRows);

} // namespace belay::postgres
