#pragma once

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// Adds the functions, procedures, triggers and rules to a schema that has its tables.
void readRoutines(Connection& connection, Schema& schema);

/// Whether this built-in function does something that a rollback does not take back.
bool outlastsRollback(const QString& function);

} // namespace belay::postgres
