#pragma once

#include "models/base/json.h"

#include <vector>

namespace belay {

/// A JSON value that remembers where it stood in its file, and the order of its members.
struct ConfigNode
{
    Json value; ///< An object or a list is empty here: its content is in `children`.
    QString key;
    qsizetype keyOffset = 0;
    qsizetype offset = 0;
    std::vector<ConfigNode> children;
};

/// Thrown while a configuration is read, and caught by `readSettings`.
struct ConfigFault
{
    qsizetype offset = 0;
    QString message;
};

/// Parses JSON with comments. Throws a ConfigFault that names the slip, such as a trailing comma.
ConfigNode parseConfigText(const QByteArray& text);

/// "LINE:COLUMN", counted in characters from 1.
QString placeOf(const QByteArray& text, qsizetype offset);

} // namespace belay
