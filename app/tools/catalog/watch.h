#pragma once

#include "app/tools/catalog/catalog.h"
#include "models/records/automation_plan.h"
#include "models/records/dashboard.h"

namespace belay {

/// Runs the watch's query under the same guard as a model's. Blocks on the source.
Result<WidgetData> rowsOfWatch(const Catalog& catalog, const WatchQuery& watch);

} // namespace belay
