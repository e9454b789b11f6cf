#pragma once

#include "models/protocol/queries.h"

namespace belay {

/// Copies a store as it is at one moment, whether or not an engine is writing to it, and verifies the copy's audit.
/// The copy appears whole or not at all, only its owner can read it, and it never replaces a file.
Result<AuditReport> backUpStore(const QString& store, const QString& copy);

/// The same for a copy that `fill` writes to the empty file that it is given.
Result<AuditReport> writeBackup(const QString& copy, const std::function<Result<>(const QString& path)>& fill);
Error nothingToBackUp();

struct RestoredStore
{
    AuditReport audit; ///< The backup's.
    QString replaced;  ///< The folder that now holds the store that was there, if there was one.
};

/// Makes a copy of the backup the store in `folder`, for the next engine to settle. It changes nothing unless the
/// backup is sound and no engine runs.
Result<RestoredStore> restoreStore(const QString& backup, const QString& folder);

/// If the backup is sound, has `install` put a copy of it in the current format in the store's place, and say where the
/// old store is.
Result<RestoredStore> withSoundCopyOf(const QString& backup, const QString& folder,
                                      const std::function<Result<QString>(const QString& copy)>& install);

/// Moves the store's file among the replaced ones. Gives its new folder, or nothing if there was no file.
Result<QString> setStoreAside(const QString& folder);

} // namespace belay
