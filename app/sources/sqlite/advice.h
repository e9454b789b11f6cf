#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// See Session::advice.
QStringList adviceOn(Database& database, const Schema& schema, bool writes);

} // namespace belay::sqlite
