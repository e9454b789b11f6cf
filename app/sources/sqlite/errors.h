#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// SQLite's reason against a statement, without what is hidden, and with the remedy if it lies in the schema.
QString reworded(const Schema& schema, int status, const QString& reason);

} // namespace belay::sqlite
