#pragma once

#include "models/base/json.h"

#include <map>
#include <optional>

namespace belay::mcp {

/// The headers of Streamable HTTP. They are in lower case, as `http::Request` keeps them.
namespace header {
constexpr auto revision = "mcp-protocol-version";
constexpr auto session = "mcp-session-id";
constexpr auto method = "mcp-method";
constexpr auto name = "mcp-name";
constexpr auto parameterPrefix = "mcp-param-";
} // namespace header

using Headers = std::map<QByteArray, QByteArray>;

bool isHeaderName(const QString& name);

/// The text itself if a header can carry it unchanged, and otherwise `=?base64?…?=`.
QByteArray encodeHeaderValue(const QString& text);
/// Empty if the value claims to be base64 and is not.
std::optional<QString> decodeHeaderValue(const QByteArray& value);

/// The `Mcp-Param-` headers that must repeat a call's arguments, encoded, as the schema's `x-mcp-header` marks ask.
/// Fails if a mark breaks the rules, whatever the arguments.
Result<Headers> parameterHeaders(const Json& inputSchema, const Json& arguments);

} // namespace belay::mcp
