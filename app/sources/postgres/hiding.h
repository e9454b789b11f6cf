#pragma once

#include "app/sources/postgres/schema.h"
#include "app/sources/source.h"

namespace belay::postgres {

/// Hides what any database would, along with the same columns of parents and children, and what views show of them.
void hideColumns(Connection& connection, Schema& schema, const SourceConfig& config);

/// The hidden columns that the role of `reader` can read, each as "Table.Column".
QStringList hiddenColumnsOpenTo(Connection& reader, const Schema& schema);

} // namespace belay::postgres
