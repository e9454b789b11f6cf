#pragma once

#include "models/base/json_reader.h"

namespace belay {

struct ConfigText
{
    Json value;
    JsonLayout layout;

    [[nodiscard]] JsonReader root() const { return JsonReader::ofFile(value, layout); }
};

/// Parses JSON with comments. Throws a JsonFault that names the slip, such as a trailing comma.
ConfigText parseConfigText(const QByteArray& text);

/// "LINE:COLUMN", counted in characters from 1.
QString placeOf(const QByteArray& text, qsizetype offset);

} // namespace belay
