#pragma once

#include "app/agents/registry/registry.h"
#include "app/tools/catalog/catalog.h"

namespace belay {

/// Finds what reading `belay.json` cannot: a watch that does not run, an agent that nobody has defined, or parameters
/// that an action would refuse. Blocks on the source.
Result<> checkAutomation(const AutomationPlan& plan, const Config& config, const Catalog& catalog, Registry& registry);

} // namespace belay
