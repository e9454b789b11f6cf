#pragma once

#include "models/base/json.h"

#include <QStringList>

namespace belay::mcp {

/// Has no handshake and no session: each request names its revision in `_meta`.
constexpr auto modernRevision = "2026-07-28";

/// The revisions that open with `initialize`, newest first.
QStringList handshakeRevisions();

/// Belay's `clientInfo` and `serverInfo`.
Json belayIdentity();

/// Keys of `_meta`. All but the last belong to the modern revision.
namespace meta {
constexpr auto revision = "io.modelcontextprotocol/protocolVersion";
constexpr auto clientCapabilities = "io.modelcontextprotocol/clientCapabilities";
constexpr auto clientInfo = "io.modelcontextprotocol/clientInfo";
constexpr auto serverInfo = "io.modelcontextprotocol/serverInfo";
constexpr auto subscriptionId = "io.modelcontextprotocol/subscriptionId";
constexpr auto progressToken = "progressToken";
} // namespace meta

/// That member of the `_meta` of a request's parameters or of a result, or null.
const Json& metaIn(const Json& object, const char* key);

} // namespace belay::mcp
