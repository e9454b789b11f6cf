#pragma once

/// The parts of an undo that do not depend on the database. A row is a map from column names to cells.

#include "models/domain/row_change.h"

namespace belay::relational {

/// The columns of an update whose values really differ, or all the columns of another change.
QStringList alteredColumns(const RowChange& written);

/// The key that the row has had since it was written.
Json keyAfter(const RowChange& written);

/// Such as "row 7 of orders", without what is hidden.
QString rowCalled(const QString& table, Json key, const QStringList& hidden);

/// Fails with a conflict that names the row, followed by `problem`.
[[noreturn]] void refuseUndo(const RowChange& written, const QString& problem);

/// Fails unless the row, which is null if it is gone, still holds what was written in these columns.
void requireAsWritten(const RowChange& written, const Json& row, const QStringList& columns);

/// Hides in `inverse` what was hidden in `written`, which includes the copies that a trigger made of hidden values.
void keepHidden(RowChanges& inverse, const RowChanges& written);

} // namespace belay::relational
