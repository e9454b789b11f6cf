#pragma once

/// The stores that restores and moves have replaced. Each is kept as a SQLite file, in a folder of its own.

#include "app/engine/store/sql/database.h"

namespace belay::store {

/// The `application_id` of a copy that `backUpStore` made, until an engine has taken it up.
constexpr qint64 backupMark = 0x42'4C'42'4B;

/// Where to keep a store that is replaced now. It does not exist yet.
QString nextReplacedFolder(const QString& folder);
/// Oldest first.
std::vector<std::unique_ptr<Database>> replacedStores(const QString& folder);

} // namespace belay::store
