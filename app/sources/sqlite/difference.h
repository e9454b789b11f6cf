#pragma once

#include "models/domain/row_change.h"

#include <optional>

namespace belay::sqlite {

/// Why `actual` is not what was `approved`, naming one row and nothing hidden. Empty if it is.
std::optional<QString> differenceBetween(const RowChanges& approved, const RowChanges& actual);

} // namespace belay::sqlite
