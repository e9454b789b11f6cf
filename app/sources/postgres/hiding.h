#pragma once

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// Hides the columns in `hide`, along with every column and view that would give them away.
void hideColumns(Schema& schema, const QStringList& hide);

/// The hidden columns that the role of `reader` can read, each as "Table.Column".
QStringList hiddenColumnsOpenTo(Connection& reader, const Schema& schema);

} // namespace belay::postgres
