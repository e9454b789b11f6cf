#pragma once

/// What differs between the handshake revisions and the modern one.

#include "app/platform/json_rpc/json_rpc.h"
#include "models/records/guest.h"
#include "models/records/message.h"

namespace belay::mcp {

bool isModern(const RpcMessage& request);

/// Why a modern request cannot be served, if it cannot.
std::optional<RpcError> checkModern(const RpcMessage& request);
RpcError unsupportedRevision(const QString& requested);

/// The name that the request gives its client; empty if it gives none.
QString clientNameIn(const RpcMessage& request);
GuestName guestNamed(const QString& clientName);

Json initializeResult(const RpcMessage& request);
Json discoverResult();
Json describeTool(const ToolSpec& tool, bool modern);

/// Adds or removes what only the modern revision has in a result.
Json forRevision(Json result, bool modern);
/// Lists and descriptions may change at any time, and differ by token.
Json uncacheable(Json result);

} // namespace belay::mcp
