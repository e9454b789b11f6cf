#pragma once

/// What the tools on the data accept beyond their schemas: the other forms that models send for one meaning. Whatever
/// would have to be ignored or guessed is refused.

#include "models/protocol/tool_arguments.h"
#include "models/records/ontology.h"

namespace belay::arguments {

/// The list or object that a string holds as JSON; any other value as it is.
Json unwrapped(const Json& value);

/// The items of a list. One item may stand for a list of it, and null or "" for none.
std::vector<Json> itemsOf(const Json& value);

/// A value to compare with, as a cell (see cell.h). A string that spells a number or a truth becomes one where the
/// field holds such.
Json cellFor(const Field& field, const Json& value, const QString& name);

/// 7 for "7" and "7" for 7; null for anything else.
Json otherSpelling(const Json& cell);

/// Empty for null.
std::optional<qint64> positiveNumberIn(const Json& value, const QString& name);

const ObjectType& typeNamed(const Ontology& ontology, const QString& name);
const Field& fieldNamed(const ObjectType& type, const QString& name);

} // namespace belay::arguments
