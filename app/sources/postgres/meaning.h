#pragma once

/// What the catalogs say of a schema for those who read it. Nothing that Belay decides rests on it.

#include "app/sources/postgres/schema.h"
#include "app/sources/source.h"

namespace belay::postgres {

/// Adds comments and the labels of enums. A column also gets the comment of its domain or enum.
void readComments(Connection& connection, Schema& schema);

/// It is no part of the schema, because it waits for whoever has locked the table.
Definition readDefinition(Connection& connection, const Table& table);

} // namespace belay::postgres
