#pragma once

/// `approve_action`, `execute_action` and `reject_action`, for an orchestrator that is no model. They bypass guests'
/// sessions, so that no key or token enters a transcript.

#include "app/server/mcp/client_setup.h"

namespace belay::mcp {

std::vector<ToolSpec> operatorTools();
bool isOperatorTool(const QString& name);

/// `done` gets an MCP tool result, unless `context` is gone.
void runOperatorTool(const ClientSetup& setup, const QString& name, const Json& arguments, QObject* context,
                     const std::function<void(Json)>& done);

} // namespace belay::mcp
