#pragma once

#include "app/sources/relational/session.h"

namespace belay::relational {

/// A JSON list of the rows. A long text that an update leaves as it was is only in `before`.
QByteArray receiptOf(const RowChanges& written);

/// What the action wrote, if its receipt shows that it ran.
std::optional<RowChanges> rowsInReceipt(Session& session, const ActionId& id);

/// The rows of history that refer to a row which `written` inserted, and that triggers added when later actions updated
/// that row. Once those are undone, their history is all that keeps the row from going.
RowChanges laterHistoryOf(Session& session, const RowChanges& written);

} // namespace belay::relational
