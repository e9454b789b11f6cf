#pragma once

#include "app/config/action_definition.h"
#include "app/config/setting.h"
#include "app/config/source_config.h"

namespace belay {

/// Reads `actions`. Their SQL is not compiled here, since that needs the database.
std::vector<ActionDefinition> readActions(const Setting& actions, const std::vector<SourceConfig>& sources);

} // namespace belay
