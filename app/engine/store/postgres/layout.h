#pragma once

/// Where a store lies in its database, and how it gets there. A database holds one store at most.

#include "app/engine/store/postgres/postgres_database.h"

namespace belay::store {

/// The tables that only a store on PostgreSQL has. No backup or move takes them along.
QStringList ownTableNames();

// These throw a Failure.
/// The schema that has the store, as SQL. For a new store it is `belay_store`, or else the role's current one.
QString schemaForStore(Link& link);
/// Fails for one that has been moved away.
bool holdsStore(PostgresDatabase& database);
void requireNotMoved(Database& database);
/// Makes the store or brings it to the current format. Any number of servers may do so at once.
void layOut(PostgresDatabase& database);

} // namespace belay::store
