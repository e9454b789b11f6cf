#pragma once

#include "models/base/json.h"
#include "models/records/tower.h"

namespace belay {

/// The workspaces of a Herdr's snapshot, each with its tabs, their agents, and then its child workspaces. Unknown
/// fields are ignored, and so is whatever lacks an id.
std::vector<TowerRow> herdrRows(const Json& snapshot);

/// The ids of all of its panes, sorted.
QStringList herdrPanes(const Json& snapshot);

} // namespace belay
