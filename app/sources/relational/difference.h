#pragma once

#include "models/domain/row_change.h"

#include <optional>

namespace belay::relational {

/// Whether two cells are stored alike, which 1 and 1.0 are not.
bool identical(const Json& left, const Json& right);

/// Why `actual` is not what was `approved`, naming one row and nothing hidden. Empty if it is.
std::optional<QString> differenceBetween(const RowChanges& approved, const RowChanges& actual);

} // namespace belay::relational
