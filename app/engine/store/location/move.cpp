#include "app/engine/store/location/location.h"

#include "app/engine/store/postgres/layout.h"
#include "app/engine/store/postgres/transfer.h"
#include "app/engine/store/sql/sql_audit.h"
#include "app/engine/store/sqlite/migrations.h"
#include "app/engine/store/sqlite/sqlite_store.h"

#include <QDir>
#include <QTemporaryDir>

namespace belay {
namespace {

using store::Database;
using store::PostgresDatabase;

Error nothingToMove()
{
    return {ErrorCode::NotFound,
            R"(This workspace has no store yet, so there is nothing to move. Set "store" in belay.json instead.)"};
}

AuditReport auditOf(Database& database)
{
    store::SqlAudit audit(database);
    return store::verifyChain(audit, {});
}

Error copyDiffers(const AuditReport& copy)
{
    return {ErrorCode::Storage, "The copy's audit is not that of the store, so nothing was moved. " + copy.problem};
}

/// Whether all that the database's audit holds is in the file's too, as when the store has been there before.
bool isBehind(Database& database, Database& file)
{
    store::Statement head = database.prepare("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1");
    return !head.next()
        || file.integer("SELECT count(*) FROM events WHERE seq = ? AND hash = ?", head.integer(0), head.text(1)) == 1;
}

Result<AuditReport> upload(const QString& path, const QString& url)
{
    store::SqliteDatabase file(path, Database::Access::Write);
    PostgresDatabase database(url, storePatience);
    return file.attempt<AuditReport>([&]() -> Result<AuditReport> {
        if (const Result<> migrated = store::migrate(file, path); !migrated)
            return migrated.error();
        AuditReport before = auditOf(file);
        store::layOut(database);
        database.setPatience(store::copyingPatience);
        database.begin(Database::Access::Write);
        store::claimStore(database);
        if (!isBehind(database, file)) {
            return Error{ErrorCode::Conflict,
                         QString(R"(That database already holds another store, in the schema %1. Choose another )"
                                 R"(database, or drop its tables "belay_store_…" if nobody needs them.)")
                             .arg(database.schema())};
        }
        store::importStore(database, path);
        if (const AuditReport after = auditOf(database); encode(after) != encode(before))
            return copyDiffers(after);
        database.commit();
        return before;
    });
}

Result<MovedStore> moveFile(const StoreLocation& from, const QString& url, const std::function<Result<>()>& repoint)
{
    if (!QFile::exists(from.file()))
        return nothingToMove();
    const Result<AuditReport> audit = upload(from.file(), url);
    if (const Result<> repointed = audit ? repoint() : audit.error(); !repointed)
        return repointed.error();
    const Result<QString> left = setStoreAside(from.folder);
    if (!left)
        return left.error();
    return MovedStore{*audit, *left};
}

Result<> putInPlace(const QString& path, const StoreLocation& to)
{
    if (const Result<QString> stale = setStoreAside(to.folder); !stale)
        return stale.error();
    if (!QDir().rename(path, to.file()))
        return Error{ErrorCode::Storage, QString("Cannot write %1.").arg(to.file())};
    return Done{};
}

Result<MovedStore> moveDatabase(const QString& url, const StoreLocation& to, const std::function<Result<>()>& repoint)
{
    PostgresDatabase database(url, storePatience);
    return database.attempt<MovedStore>([&]() -> Result<MovedStore> {
        if (!store::holdsStore(database))
            return nothingToMove();
        database.setPatience(store::copyingPatience);
        database.begin(Database::Access::Write);
        store::claimStore(database);
        const QTemporaryDir scratch(to.folder + "/moving");
        if (!scratch.isValid())
            return Error{ErrorCode::Storage, QString("Cannot write in %1: %2.").arg(to.folder, scratch.errorString())};
        const QString path = scratch.filePath("store.db");
        store::exportStore(database, path);

        const AuditReport before = auditOf(database);
        const Result<AuditReport> after =
            to.url.isEmpty() ? SqliteStore::historyIn(path)->verify({}) : upload(path, to.url);
        if (!after || encode(*after) != encode(before))
            return after ? copyDiffers(*after) : after.error();
        if (const Result<> placed = to.url.isEmpty() ? putInPlace(path, to) : Done{}; !placed)
            return placed.error();
        if (const Result<> repointed = repoint(); !repointed)
            return repointed.error();
        database.run("UPDATE marks SET is_moved = true");
        database.commit();
        return MovedStore{before, database.schema()};
    });
}

} // namespace

Result<MovedStore> moveStore(const StoreLocation& from, const StoreLocation& to,
                             const std::function<Result<>()>& repoint)
{
    if (from.url == to.url)
        return Error{ErrorCode::Conflict, "The store is there already."};
    SqliteStore holder(from.folder);
    if (const Result<> locked = holder.lock(); !locked)
        return Error{locked.error().code, locked.error().message + " Nothing was moved: stop Belay first."};
    Result<MovedStore> moved =
        from.url.isEmpty() ? moveFile(from, to.url, repoint) : moveDatabase(from.url, to, repoint);
    // They tell of the file as it last was here, and only an engine on that file keeps them true.
    if (moved) {
        QFile::remove(from.folder + "/seal");
        QFile::remove(from.folder + "/rules");
    }
    return moved;
}

} // namespace belay
