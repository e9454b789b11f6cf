#pragma once

#include "app/sources/postgres/statement.h"

namespace belay::postgres {

/// About how many rows the statement's writes would take up, counted no further than just past `most`, without writing
/// any. It is for those that cannot be stopped at a limit while they run, and is 0 if it cannot be told.
/// `countsUpserts` is whether the rows that an ON CONFLICT may pass over matter, as they do if each draws an id.
qint64 countCandidates(Connection& connection, const Statement& effect, const Schema& schema, const Json& values,
                       qint64 most, bool countsUpserts);

} // namespace belay::postgres
