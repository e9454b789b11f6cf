#pragma once

#include "app/engine/store/sql/database.h"

#include <span>

namespace belay::store {

/// Entry N leads from format N to N + 1.
std::span<const char* const> formatScripts();
/// Those that the scripts make.
QStringList tableNames();
QStringList tableNamesIn(const char* script);

/// Refuses a format from a newer version. `store` names the store that has it.
Result<> checkFormat(qint64 format, const QString& store);

} // namespace belay::store
