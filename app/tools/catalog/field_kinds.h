#pragma once

/// What a field's declared type says that it holds. SQLite takes any words for a type, so each is only likely.

#include "models/records/ontology.h"

namespace belay {

/// Also with no declared type.
bool holdsText(const Field& field);
bool holdsTimes(const Field& field);
bool holdsIntegers(const Field& field);
/// Integers or reals, and not exact decimals.
bool holdsPlainNumbers(const Field& field);
bool holdsTruths(const Field& field);

} // namespace belay
