#pragma once

#include "app/sources/source.h"
#include "app/sources/sqlite/database.h"

namespace belay::sqlite {

/// The plan of a query that the guard has let through, one indented line a row.
Rows planOf(Database& database, const Statement& query);

} // namespace belay::sqlite
