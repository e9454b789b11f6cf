#pragma once

/// The part of the work on dashboards that blocks, on the store or on a source.

#include "app/engine/rules/steps.h"
#include "app/engine/store/history.h"
#include "app/tools/catalog/dashboards.h"

namespace belay {

/// For `publish_dashboard`: the checked spec, or else the call's refusal.
Input checkPublication(const Catalog& catalog, const RunTool& step);

/// For `get_dashboard`.
Result<ToolOutput> describeDashboards(History& history, const Json& arguments);

/// What a `ReadWidget` asks of a source.
struct WidgetWork
{
    QString source;
    std::function<Result<WidgetData>(const Catalog&)> read;
};

Result<WidgetWork> findWidget(History& history, const ReadWidget& query);

} // namespace belay
