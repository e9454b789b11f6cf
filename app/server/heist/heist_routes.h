#pragma once

#include "app/server/rest/routes.h"

namespace belay {

std::vector<Route> heistRoutes();
/// `/ws`, which carries that API's frames beside Belay's events.
Route feedRoute();

} // namespace belay
