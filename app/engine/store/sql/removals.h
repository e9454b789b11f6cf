#pragma once

/// What a commit removes is noted in the table `removals`, and then deleted in slices, so that no commit waits for more
/// than one. Each function needs a transaction that writes.

#include "app/engine/rules/change.h"
#include "app/engine/store/sql/database.h"

namespace belay::store {

/// Notes what the change removes, deleted sessions and the contexts of previews that have ended among it.
void beginRemovals(Database& database, const Change& change);

/// Deletes one slice of what has been noted.
void continueRemovals(Database& database);

/// Deletes one slice of rows that were written ahead, and with the last their entry in `rows_ahead`.
void removeRowsAhead(Database& database, const ActionId& action, ChangeSet set);

} // namespace belay::store
