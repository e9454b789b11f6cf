#pragma once

#include "models/protocol/action_queries.h"
#include "models/records/dashboard.h"

namespace belay {

/// Text as one field, which no spreadsheet takes for a formula.
QString csvCell(QString text);

/// A whole file, with a header. Numbers stay numbers, and NULL is an empty field.
QByteArray csvOf(const WidgetData& data);

/// One line for each row: its table, operation, key and label, and then each column that changes, before and after.
QByteArray csvOf(const RowChanges& changes, ChangeSet set);

} // namespace belay
