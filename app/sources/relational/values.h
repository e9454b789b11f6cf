#pragma once

/// Comparing cells, and naming them and their rows in messages.

#include "models/base/cell.h"
#include "models/records/row_change.h"

#include <optional>

namespace belay::relational {

QStringList namesIn(const Json& row);

/// Whether two cells are identical but for the time zone in which their times are written.
bool sameValue(const Json& left, const Json& right);

/// Equal for two rows exactly when those cells have the same values.
QString identityOf(const Json& row, const QStringList& columns);

/// The key that the row has had since it was written.
Json keyAfter(const RowChange& change);

bool alters(const RowChange& change, const QString& column);

/// `start + (to - from)`, exact for whole and decimal numbers. Empty unless all three are numbers.
std::optional<Json> movedAlike(const Json& start, const Json& from, const Json& to);

/// Whether two numbers are equal, but for their scale or a real's last digits.
bool sameNumber(const Json& left, const Json& right);

QString briefly(const Json& cell);

/// Such as "row 7 of orders", without what is hidden.
QString rowCalled(const QString& table, Json key, const QStringList& hidden);

} // namespace belay::relational
