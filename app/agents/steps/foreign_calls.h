#pragma once

/// How an MCP server's tools and outcomes look to the engine.

#include "app/tools/mcp/call.h"
#include "app/tools/mcp/client.h"
#include "models/protocol/tool_queries.h"
#include "models/records/proposal.h"

namespace belay::foreign {

using mcp::client::ServerSpec;
using mcp::client::Tool;

/// The halves of `SERVER__TOOL`.
QString serverIn(const QString& name);
QString toolIn(const QString& name);
bool isToolName(const QString& name);

ToolSpec specOf(const ServerSpec& server, const Tool& tool);
Result<Proposal> proposalFor(const ServerSpec& server, const Tool& tool, const Json& arguments);

/// Covers both the server's entry in `belay.json` and the server's description of the tool.
QString definitionOf(const ServerSpec& server, const Tool& tool);
/// Judges by the entry alone, since the server may not be running. The tool is compared just before it is called.
QString currentDefinition(const std::vector<ServerSpec>& servers, const Action& action);

Execution executionOf(const mcp::client::CallOutcome& outcome, bool harmless);
bool isHarmless(const ServerSpec& server, const Tool& tool);

/// Leaves out descriptions, then some of the log and of the tools, to stay within `maxBytes`.
ToolServerInfo describe(const mcp::client::Client& client, qsizetype maxBytes);

} // namespace belay::foreign
