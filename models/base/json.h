#pragma once

#include "models/base/result.h"

#include <QByteArray>
#include <QString>
#include <nlohmann/json.hpp>

namespace belay {

/// Objects keep their keys sorted, so equal values always serialise to equal bytes, which digests rely on.
/// Initialise with `=` or parentheses: `Json copy{other}` makes an array.
using Json = nlohmann::json;

/// Parses text from outside. Refuses nesting past `maxDepth`, because copying deeper values overflows the stack.
Result<Json> parseJson(QByteArrayView text, int maxDepth = 64);

/// Never throws: bytes that are not UTF-8 become U+FFFD. A negative indent gives one line.
QByteArray toBytes(const Json& value, int indent = -1);
QString toText(const Json& value, int indent = -1);

/// Unlike `QString::fromUtf8`, keeps a leading U+FEFF, which in a name or a cell is data.
QString exactText(QByteArrayView utf8);

/// The member `key`, or null when `object` is no object or lacks it.
const Json& member(const Json& object, const char* key);

/// The string in `value`, or an empty one when it is anything else.
QString stringIn(const Json& value);

} // namespace belay

template<>
struct nlohmann::adl_serializer<QString>
{
    static void to_json(json& out, const QString& text);
    static void from_json(const json& in, QString& text);
};
