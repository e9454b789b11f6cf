#pragma once

#include "app/engine/store/sqlite/database.h"

namespace belay::store {

/// Brings the store to the current format in one transaction. Refuses, untouched, one from a newer version.
Result<> migrate(Database& database);

} // namespace belay::store
