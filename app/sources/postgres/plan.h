#pragma once

#include "app/sources/postgres/reach.h"
#include "app/sources/source.h"

namespace belay::postgres {

/// The plan of a guarded query, one line a row. The query does not run.
Rows planOf(Connection& connection, const Statement& query, const Reach& reach, const Json& values);

} // namespace belay::postgres
