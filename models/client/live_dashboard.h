#pragma once

#include "models/client/connection.h"

namespace belay {

/// Runs the queries side by side. One that fails leaves the others their rows.
void readLiveDashboard(Connection& connection, const GetDashboard& query, QObject* context,
                       const Callback<LiveDashboard>& done, const Json& filter = Json::object());

/// Each widget also has `columns`, `rows`, `cut` and `error`, and each filter its `value`.
Json dashboardAsJson(const LiveDashboard& live);

} // namespace belay
