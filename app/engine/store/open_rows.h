#pragma once

/// Which rows each open action would change, so that those that share some can be found without reading them all.

#include "app/engine/rules/change.h"
#include "app/engine/store/database.h"

namespace belay::store {

/// Adds the rows of the change's new proposals, and forgets those of the actions that it ends.
void trackOpenRows(Database& database, const Change& change);

Page<Overlap> overlapsIn(Database& database, const ListOverlaps& query);

} // namespace belay::store
