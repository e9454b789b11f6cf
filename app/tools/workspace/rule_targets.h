#pragma once

/// The calls that a workspace can ever see, so that a rule which could match none of them is refused.

#include "app/config/config.h"
#include "models/records/message.h"

namespace belay {

/// What only tool servers and services can say of themselves, by their names. Of one that is left out, any tool or
/// action may exist.
struct Offerings
{
    std::map<QString, std::vector<ToolSpec>> tools; ///< Each named without its server.
    std::map<QString, std::vector<ActionDefinition>> actions;
};

/// The rule with its defaults filled in, or an error that names the tool, argument or value that cannot exist.
Result<Rule> fitRule(Rule rule, const Config& config, const Offerings& offerings = {});

} // namespace belay
