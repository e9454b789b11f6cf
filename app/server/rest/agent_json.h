#pragma once

#include "models/base/json.h"
#include "models/records/agent_info.h"

#include <vector>

namespace belay {

/// An agent as the REST routes and the command line show it: the keys of its file read as they were typed, and
/// `granted_tools` holds the tools that it ends up with.
Json agentAsJson(const AgentInfo& agent);
Json agentsAsJson(const std::vector<AgentInfo>& agents);

/// The keys that an agent's file may have, as the `properties` of a JSON Schema.
Json agentFileProperties();

} // namespace belay
