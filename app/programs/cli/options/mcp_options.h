#pragma once

#include "app/programs/cli/invocation.h"
#include "app/server/mcp/client_setup.h"

namespace belay {

/// `options`, followed by those that `belay mcp` and `belay serve` share.
std::vector<Option> withMcpOptions(std::vector<Option> options);

/// On failure it has ended the invocation.
std::optional<mcp::ServingOptions> readMcpOptions(Invocation& invocation);

} // namespace belay
