#include "app/engine/store/sqlite/backup.h"

#include "app/engine/store/sqlite/migrations.h"
#include "app/engine/store/sqlite/replaced.h"
#include "app/engine/store/sqlite/sqlite_store.h"

#include <QDir>
#include <QFileInfo>
#include <QScopeGuard>
#include <QTemporaryFile>

namespace belay {
namespace {

Result<> checkIsStore(const QString& path)
{
    if (!QFileInfo(path).isFile())
        return Error{ErrorCode::NotFound, QString("There is no file %1.").arg(path)};
    store::SqliteDatabase file(path, store::Database::Access::Read);
    const Result<bool> isStore = file.attempt<bool>([&file] {
        return file.integer("PRAGMA user_version") > 0 && file.integer("SELECT count(*) FROM counter") == 1
            && file.integer("SELECT quick_check = 'ok' FROM pragma_quick_check") == 1;
    });
    if (isStore && *isStore)
        return Done{};
    return Error{
        ErrorCode::Invalid,
        QString("%1 is not a backup of Belay's store, is damaged, or cannot be read. Nothing was changed.").arg(path)};
}

Result<> checkFormat(const QString& path)
{
    store::SqliteDatabase file(path, store::Database::Access::Write);
    return file.attempt([&] { return store::migrate(file, path); });
}

Error cannotMove(const QString& path)
{
    return {ErrorCode::Storage,
            QString("Cannot move %1. Check the permissions of its folder, and that the disk has room.").arg(path)};
}

} // namespace

Error nothingToBackUp()
{
    return {ErrorCode::NotFound, "This workspace has no store yet, so there is nothing to back up."};
}

Result<AuditReport> backUpStore(const QString& store, const QString& copy)
{
    if (!QFileInfo::exists(store))
        return nothingToBackUp();
    return writeBackup(copy, [&store](const QString& path) {
        store::SqliteDatabase source(store, store::Database::Access::Read);
        return source.attempt([&] {
            source.run("VACUUM INTO ?", path);
            return Done{};
        });
    });
}

Result<AuditReport> writeBackup(const QString& copy, const std::function<Result<>(const QString& path)>& fill)
{
    if (QFileInfo::exists(copy))
        return Error{ErrorCode::Conflict, QString("%1 already exists. Choose another name.").arg(copy)};
    QTemporaryFile partial(QFileInfo(copy).absoluteFilePath() + ".XXXXXX");
    const auto unwritable = [&](const QString& why) {
        return Error{ErrorCode::Storage, QString("Cannot write %1: %2").arg(copy, why)};
    };
    if (!partial.open())
        return unwritable(partial.errorString() + '.');

    if (const Result<> copied = fill(partial.fileName()); !copied)
        return unwritable(copied.error().message);
    // `VACUUM INTO` does not wait for the disk, and a commit does.
    store::SqliteDatabase target(partial.fileName(), store::Database::Access::Write);
    const Result<> synced = target.attempt([&target] {
        target.runScript("PRAGMA synchronous = FULL; PRAGMA application_id = " + std::to_string(store::backupMark));
        return Done{};
    });
    Result<AuditReport> report = synced ? SqliteStore::historyIn(partial.fileName())->verify({}) : synced.error();
    if (report && !partial.rename(copy))
        return unwritable(partial.errorString() + '.');
    partial.setAutoRemove(!report);
    return report;
}

Result<RestoredStore> restoreStore(const QString& backup, const QString& folder)
{
    SqliteStore holder(folder);
    if (const Result<> locked = holder.lock(); !locked)
        return Error{locked.error().code, locked.error().message + " Nothing was restored: stop Belay first."};
    return withSoundCopyOf(backup, folder, [&](const QString& copy) -> Result<QString> {
        Result<QString> replaced = setStoreAside(folder);
        if (replaced && !QDir().rename(copy, holder.path()))
            return cannotMove(copy);
        return replaced;
    });
}

Result<RestoredStore> withSoundCopyOf(const QString& backup, const QString& folder,
                                      const std::function<Result<QString>(const QString& copy)>& install)
{
    if (const Result<> sound = checkIsStore(backup); !sound)
        return sound.error();

    const QString next = folder + "/restoring.db";
    const auto discard = [&next] {
        for (const char* suffix : {"", "-wal", "-shm"})
            QFile::remove(next + suffix);
    };
    discard();
    const auto tidy = qScopeGuard(discard);
    const Result<AuditReport> audit = backUpStore(backup, next);
    if (const Result<> readable = audit ? checkFormat(next) : audit.error(); !readable)
        return readable.error();
    if (!audit->ok)
        return Error{ErrorCode::Refused, "The backup's audit is broken, so nothing was changed. " + audit->problem};

    const Result<QString> replaced = install(next);
    if (!replaced)
        return replaced.error();
    return RestoredStore{*audit, *replaced};
}

Result<QString> setStoreAside(const QString& folder)
{
    const QString kept = store::nextReplacedFolder(folder);
    for (const char* name : {"/store.db", "/store.db-wal", "/store.db-shm"}) {
        if (QFile::exists(folder + name) && !(QDir().mkpath(kept) && QDir().rename(folder + name, kept + name)))
            return cannotMove(folder + name);
    }
    return QFile::exists(kept) ? kept : QString();
}

} // namespace belay
