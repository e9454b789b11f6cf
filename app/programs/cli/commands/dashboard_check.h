#pragma once

#include "app/engine/store/history.h"
#include "app/tools/catalog/catalog.h"

namespace belay {

/// The name of each stored dashboard, with a line for each part that no longer works. Blocks on the sources.
std::vector<std::pair<QString, QStringList>> faultsOfDashboards(History& history, const Catalog& catalog);

} // namespace belay
