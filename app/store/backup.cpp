#include "app/store/backup.h"

#include "app/store/history.h"

#include <QFileInfo>
#include <QTemporaryFile>

namespace belay {

Result<AuditReport> backUpStore(const QString& store, const QString& copy)
{
    if (!QFileInfo::exists(store))
        return Error{ErrorCode::NotFound, "This workspace has no store yet, so there is nothing to back up."};
    if (QFileInfo::exists(copy))
        return Error{ErrorCode::Conflict, QString("%1 already exists. Choose another name.").arg(copy)};
    QTemporaryFile partial(QFileInfo(copy).absoluteFilePath() + ".XXXXXX");
    const auto unwritable = [&](const QString& why) {
        return Error{ErrorCode::Storage, QString("Cannot write %1: %2").arg(copy, why)};
    };
    if (!partial.open())
        return unwritable(partial.errorString() + '.');

    store::Database source(store, store::Database::Mode::Read);
    const Result<> copied = source.attempt([&] {
        source.run("VACUUM INTO ?", partial.fileName());
        return Done{};
    });
    if (!copied)
        return unwritable(copied.error().message);
    // `VACUUM INTO` does not wait for the disk, and a commit does.
    store::Database target(partial.fileName(), store::Database::Mode::Write);
    const Result<> synced = target.attempt([&target] {
        target.runScript("PRAGMA synchronous = FULL; UPDATE counter SET last = last + 1");
        return Done{};
    });
    Result<AuditReport> report = synced ? History(partial.fileName()).verify({}) : synced.error();
    if (report && !partial.rename(copy))
        return unwritable(partial.errorString() + '.');
    partial.setAutoRemove(!report);
    return report;
}

} // namespace belay
