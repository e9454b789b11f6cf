#pragma once

#include "app/tools/catalog/catalog.h"
#include "models/protocol/import_requests.h"

namespace belay {

/// Fails if the file or the table cannot be read at all. What is wrong within the file is in the plan.
Result<ImportPlan> planImport(const Catalog& catalog, const PlanImport& request);

} // namespace belay
