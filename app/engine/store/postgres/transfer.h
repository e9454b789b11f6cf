#pragma once

/// Copying a whole store between PostgreSQL and a SQLite file. Each needs a transaction on the database, and throws a
/// Failure.

#include "app/engine/store/postgres/postgres_database.h"

namespace belay::store {

/// For each step of a copy, which may have a great many rows to delete.
constexpr Milliseconds copyingPatience = std::chrono::minutes(10);

/// Keeps every server from leading until the transaction ends. Fails with `Conflict` if one leads now.
void claimStore(Database& database);

/// The file is empty, or does not exist.
void exportStore(Database& database, const QString& path);
/// The file is of the current format. It takes the place of all that the store holds.
void importStore(Database& database, const QString& path);

} // namespace belay::store
