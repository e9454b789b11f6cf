#pragma once

/// What a tool's JSON Schema says of a rule's `arguments`. Whatever it leaves open may exist.

#include "models/base/json.h"

#include <QStringList>

#include <vector>

namespace belay {

/// The forms that the argument at `path`, such as "params.depot", can take. None if there is no such argument.
std::vector<Json> formsOfArgument(const Json& schema, const QString& path);

/// Whether some value of this form fits the matcher.
bool canMatch(const Json& form, const Json& matcher, Qt::CaseSensitivity sensitivity);

/// Every path that the schema spells out.
QStringList argumentPaths(const Json& schema);

} // namespace belay
