#pragma once

#include "app/sources/postgres/statement.h"

namespace belay::postgres {

/// Lets an agent's statement run under a role that can read hidden columns. A table that it reads gives way to a query
/// of its visible columns, so that no star, whole row or join can reach the others. A table that it writes cannot give
/// way, so the statement is refused unless it uses that one only through its visible columns.
void keepFromHiddenColumns(Statement& statement, const Schema& schema);

} // namespace belay::postgres
