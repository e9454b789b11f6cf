#pragma once

#include "models/domain/json.h"

namespace belay {

/// Sets one key of the object in `text`, which is JSON with comments. Every comment, and every byte outside that
/// key's value, is kept. An error gives the line and column at which `text` is no such object.
Result<QByteArray> withKeySet(QByteArray text, const QString& key, const Json& value);

} // namespace belay
