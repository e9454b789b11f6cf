#pragma once

#include "app/sources/relational/session.h"

namespace belay::relational {

/// Fills the receipt with a JSON list of the rows, commits, and gives the rows back. A long text that an update leaves
/// as it was is only in its `before`.
RowChanges commitWithReceipt(Session& session, const ActionId& id, RowChanges written);

/// What the action wrote, if its receipt shows that it ran.
std::optional<RowChanges> rowsInReceipt(Session& session, const ActionId& id);

/// The rows of history that refer to a row which `written` inserted, and that triggers added when later actions updated
/// that row. Once those are undone, their history is all that keeps the row from going.
RowChanges laterHistoryOf(Session& session, const RowChanges& written);

} // namespace belay::relational
