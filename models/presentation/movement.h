#pragma once

#include "models/base/json.h"

#include <optional>

namespace belay {

/// How far a number moves.
struct Movement
{
    bool falls = false;
    QString distance; ///< In plain digits, with as many decimals as the cells have.
};

/// Exact for integers and decimal text of any length; reals count to 15 digits. None if either cell is no finite
/// number, or if they are equal.
std::optional<Movement> movementBetween(const Json& before, const Json& after);

} // namespace belay
