#pragma once

#include "models/records/dashboard.h"

#include <optional>

namespace belay {

/// The table in a tool's result, if that is a query's columns and rows.
std::optional<WidgetData> tableIn(const QString& result);

} // namespace belay
