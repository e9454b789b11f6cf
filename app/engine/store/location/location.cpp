#include "app/engine/store/location/location.h"

#include "app/engine/store/postgres/layout.h"
#include "app/engine/store/postgres/transfer.h"
#include "app/engine/store/sqlite/replaced.h"
#include "app/engine/store/sqlite/sqlite_store.h"
#include "app/platform/logging/log.h"

#include <QDir>

namespace belay {

Result<std::unique_ptr<Store>> openStore(const StoreLocation& location, Fence fence, Milliseconds patience,
                                         const std::stop_token& stop)
{
    if (location.url.isEmpty())
        return SqliteStore::open(location.folder);
    Result<std::unique_ptr<Store>> store =
        PostgresStore::open(location.folder, location.url, std::move(fence), patience, stop);
    if (store && (*store)->lineage().isNew && QFile::exists(location.file())) {
        qWarning("The store on PostgreSQL starts empty, and .belay/store.db is no longer used. To take that along, "
                 "run \"belay store move URL\" before anything else.");
    }
    return store;
}

Result<std::unique_ptr<History>> readStore(const StoreLocation& location)
{
    if (location.url.isEmpty())
        return QFile::exists(location.file()) ? SqliteStore::historyIn(location.file()) : nullptr;
    store::PostgresDatabase database(location.url, storePatience);
    return database.attempt<std::unique_ptr<History>>(
        [&] { return store::holdsStore(database) ? PostgresStore::historyAt(location.url) : nullptr; });
}

Result<AuditReport> backUpStore(const StoreLocation& location, const QString& copy)
{
    if (location.url.isEmpty())
        return backUpStore(location.file(), copy);
    store::PostgresDatabase database(location.url, storePatience);
    return database.attempt<AuditReport>([&]() -> Result<AuditReport> {
        if (!store::holdsStore(database))
            return nothingToBackUp();
        database.setPatience(store::copyingPatience);
        return writeBackup(copy, [&database](const QString& path) {
            return database.attempt([&] {
                database.begin(store::Database::Access::Read);
                store::exportStore(database, path);
                database.commit();
                return Done{};
            });
        });
    });
}

Result<RestoredStore> restoreStore(const QString& backup, const StoreLocation& location)
{
    if (location.url.isEmpty())
        return restoreStore(backup, location.folder);
    store::PostgresDatabase database(location.url, storePatience);
    if (const Result<> ready = PostgresStore::makeReady(database); !ready)
        return ready.error();
    database.setPatience(store::copyingPatience);
    return withSoundCopyOf(backup, location.folder, [&](const QString& copy) {
        return database.attempt<QString>([&] {
            database.begin(store::Database::Access::Write);
            store::claimStore(database);
            // The next engine learns from it what has happened since the backup.
            QString kept;
            if (database.integer("SELECT max(seq) FROM events") > 0) {
                kept = store::nextReplacedFolder(location.folder);
                QDir().mkpath(kept);
                store::exportStore(database, kept + "/store.db");
            }
            store::importStore(database, copy);
            database.commit();
            return kept;
        });
    });
}

} // namespace belay
