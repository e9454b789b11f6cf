#pragma once

#include "app/config/server_spec.h"
#include "app/config/setting.h"

namespace belay {

/// Reads `mcpServers`, and VS Code's `servers`, in the dialects of the programs that entries are pasted from.
std::vector<mcp::client::ServerSpec> readToolServers(const Setting& root, const QString& workspace,
                                                     const QProcessEnvironment& environment);

} // namespace belay
