#pragma once

#include "app/programs/cli/terminal/console.h"
#include "models/client/live_dashboard.h"

namespace belay {

/// Stats as labelled values, and tables and charts as their first rows.
void printDashboard(Console& console, const LiveDashboard& live);

} // namespace belay
