#pragma once

#include "models/records/message.h"

namespace belay {

/// The tools as they are true for an MCP client, whose proposal does not wait and who has no other agents beside it.
QList<ToolSpec> asOfferedToMcpClients(QList<ToolSpec> tools);

} // namespace belay
