#pragma once

/// Keeps a source from a store of Belay's, of any workspace, that lies in the same database. The store's tables, and
/// all views over them, are never part of a Schema. What is left is code whose reading cannot be told beforehand.

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// Fails, with the remedy, if the connection's role can run code that might read a store.
void refuseWaysToStore(Connection& connection, const Schema& schema);

/// Whether it is one of PostgreSQL's own that read a table, a query or a file which they are given by name or as text.
bool readsWhatItIsTold(const QString& function);

} // namespace belay::postgres
