#pragma once

/// Makes any JSON Schema of a tool's arguments into one that model services take. The result may allow more than the
/// original, since the tool itself judges each call.

#include "models/base/json.h"

namespace belay {

/// Leaves one object with properties at the top, and no private keywords. True if that took more than filling in what
/// was left unsaid.
bool repairSchema(Json& schema);

/// What even the strictest services and chat templates take: no references or unions, one type and a description for
/// everything, and JSON text in place of a value that has no shape. If it `isFlat`, that goes for each
/// list and object too. `schema` has been repaired.
Json plainSchema(const Json& schema, bool isFlat);

/// Between a tool's own arguments and those of its plain schema. With a null schema they are the same.
Json toPlainValue(const Json& plain, Json value);
Json fromPlainValue(const Json& plain, Json value);

} // namespace belay
