#pragma once

#include "app/tools/catalog.h"
#include "app/workspace/setting.h"

namespace belay {

/// Reads `actions`. Their SQL is not compiled here, since that needs the database.
std::vector<ActionDefinition> readActions(const Setting& actions, const std::vector<SourceConfig>& sources);

} // namespace belay
