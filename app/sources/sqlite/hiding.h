#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// The schema with the columns in `hide` hidden, along with every column that would give them away.
Schema governedSchema(Database& database, const QStringList& hide);

/// Adds the columns that take their values from these: computed columns and foreign keys.
ColumnSet withDependents(const Schema& schema, ColumnSet columns);

/// One of SQLite's messages without the names of hidden columns.
QString withoutHiddenNames(QString message, const Schema& schema);

} // namespace belay::sqlite
