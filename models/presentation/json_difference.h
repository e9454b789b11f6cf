#pragma once

#include "models/base/json.h"

#include <optional>

namespace belay {

/// The object or the array that a cell's text spells, unless reading it would lose digits.
std::optional<Json> documentIn(const Json& cell);

struct LeafChange
{
    QString path;               ///< Such as "lines[2].price".
    std::optional<Json> before; ///< None where the document has nothing there.
    std::optional<Json> after;
};

/// Where two documents differ, as deep down as that can be said.
std::vector<LeafChange> leafChanges(const Json& before, const Json& after);

} // namespace belay
