#pragma once

/// A cell is one database value, held exactly in JSON: null, a boolean, a 64-bit integer, a real or a string. What
/// JSON cannot hold is an object with one key: {"blob": HEX}, {"text_bytes": HEX} for text that is not UTF-8, and
/// {"real": "Inf"} or {"real": "-Inf"}.

#include "models/base/json.h"

#include <optional>

namespace belay {

Json blobCell(QByteArrayView bytes);

/// Null if the row has no such column.
const Json& cellAt(const Json& row, const QString& column);

/// Whether two cells are stored alike, which 1 and 1.0 are not.
bool identical(const Json& left, const Json& right);

/// A database may give an exact decimal as text, so this reads that too.
std::optional<double> cellNumber(const Json& cell);

/// The cell as a person reads it: NULL, 12, 1.5, the text itself, or x'89504e47…' (1,204 bytes).
QString cellText(const Json& cell);

/// A row's key as a person reads it: "DEP-1" for one column, "depot=DEP-1, supply=water" for several.
QString keyText(const Json& key);

} // namespace belay
