#include "app/programs/cli/options/mcp_options.h"

namespace belay {

std::vector<Option> withMcpOptions(std::vector<Option> options)
{
    options.push_back({"operator-tools", "", "Offer approve_action, execute_action and reject_action over MCP"});
    options.push_back({"hold", "SECONDS", "Answer an MCP call with \"pending\" after this long; 50 by default"});
    return options;
}

std::optional<mcp::ServingOptions> readMcpOptions(Invocation& invocation)
{
    std::optional<qint64> hold;
    if (!invocation.readNumber("hold", 1, 86'400, hold))
        return std::nullopt;
    mcp::ServingOptions options{invocation.arguments().has("operator-tools")};
    if (hold)
        options.hold = std::chrono::seconds(*hold);
    return options;
}

} // namespace belay
