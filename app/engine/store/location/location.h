#pragma once

/// A workspace's store, wherever it lies.

#include "app/engine/store/postgres/postgres_store.h"
#include "app/engine/store/sqlite/backup.h"

namespace belay {

struct StoreLocation
{
    QString folder; ///< The workspace's state folder.
    QString url;    ///< Of a PostgreSQL database. Without one, the store is a file in the folder.

    [[nodiscard]] QString file() const { return folder + "/store.db"; }
};

/// See SqliteStore::open and PostgresStore::open. Only the latter takes the rest.
Result<std::unique_ptr<Store>> openStore(const StoreLocation& location, Fence fence = {},
                                         Milliseconds patience = storePatience, const std::stop_token& stop = {});

/// Needs no lock, and writes nothing. Null if there is no store yet.
Result<std::unique_ptr<History>> readStore(const StoreLocation& location);

// As in sqlite/backup.h. A backup is a SQLite file, and can be restored to either kind of store.
Result<AuditReport> backUpStore(const StoreLocation& location, const QString& copy);
Result<RestoredStore> restoreStore(const QString& backup, const StoreLocation& location);

struct MovedStore
{
    AuditReport audit; ///< The same in both places.
    QString left;      ///< The folder or the schema that holds the old store.
};

/// Copies the store, verifies the copy, calls `repoint`, and then retires the old one so that no engine opens it. It
/// refuses a store that is in use, and a database whose store holds anything that this one does not.
Result<MovedStore> moveStore(const StoreLocation& from, const StoreLocation& to,
                             const std::function<Result<>()>& repoint);

} // namespace belay
