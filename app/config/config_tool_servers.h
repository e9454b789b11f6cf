#pragma once

#include "app/config/server_spec.h"
#include "app/config/setting.h"

namespace belay {

/// What the entry under this key is called: a name that can stand before the "__" in a tool's name.
QString toolServerName(const QString& key);

/// Reads `mcpServers`, and VS Code's `servers`, in the dialects of the programs that entries are pasted from.
std::vector<mcp::client::ServerSpec> readToolServers(const Setting& root, const QString& workspace,
                                                     const QProcessEnvironment& environment);

} // namespace belay
