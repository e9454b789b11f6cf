#pragma once

#include "app/sources/sqlite/schema.h"
#include "models/domain/proposal.h"

namespace belay::sqlite {

/// Puts back every row in `written`, in the caller's transaction, and says what changed. The list already holds
/// what triggers and cascades did, so they are switched off for the rest of the connection's life.
Preview runUndo(Database& database, const Schema& schema, RowChanges written, int maxRows);

} // namespace belay::sqlite
