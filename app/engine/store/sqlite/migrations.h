#pragma once

#include "app/engine/store/sql/database.h"

namespace belay::store {

/// Brings the SQLite file at `path` to the current format in one transaction. Refuses, untouched, one from a newer
/// version.
Result<> migrate(Database& database, const QString& path);

} // namespace belay::store
