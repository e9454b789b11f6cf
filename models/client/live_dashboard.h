#pragma once

#include "models/client/connection.h"

namespace belay {

/// A dashboard, with what each of its widgets' queries gave.
struct LiveDashboard
{
    Dashboard dashboard;
    std::vector<Result<WidgetData>> data;
};

/// Runs the queries side by side. One that fails leaves the others their rows.
void readLiveDashboard(Connection& connection, const GetDashboard& query, QObject* context,
                       const Callback<LiveDashboard>& done);

/// Each widget also has `columns`, `rows`, `cut` and `error`.
Json dashboardAsJson(const LiveDashboard& live);

} // namespace belay
