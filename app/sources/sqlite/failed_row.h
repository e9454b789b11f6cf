#pragma once

/// SQLite does not say which row fails a constraint, nor for most of them in which table.

#include "app/sources/relational/session.h"
#include "app/sources/sqlite/guard.h"

namespace belay::sqlite {

/// Which of the rows broke a foreign key, and what to do about it. Empty if that cannot be told.
QString brokenReference(Database& database, const Schema& schema, const std::vector<CapturedRow>& rows);

/// Adds the table and the row to the failure of a constraint. It finds them by running the
/// effect again, so the transaction is then only fit to be rolled back.
void nameFailedRow(Failure& failure, Database& database, const Schema& schema, Guarded& effect,
                   const ColumnNames& copies, int maxRows);

} // namespace belay::sqlite
