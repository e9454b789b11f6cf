#pragma once

#include "app/tools/catalog/widget_reading.h"
#include "models/protocol/dashboard_requests.h"
#include "models/records/message.h"

namespace belay {

constexpr auto publishDashboardTool = "publish_dashboard";
constexpr auto getDashboardTool = "get_dashboard";

/// Checks a spec's form, then compiles its queries without running them. An error has a line for each fault, which
/// starts with its path, as in "widgets[2].x: ". Blocks on the sources.
Result<DashboardSpec> checkDashboard(const Catalog& catalog, const Json& spec);

Result<SaveDashboard> readPublishArguments(const Json& arguments);
/// An empty id asks for the list.
Result<DashboardId> readGetDashboardArguments(const Json& arguments);

} // namespace belay
