#pragma once

#include "app/tools/catalog/catalog.h"
#include "models/protocol/source_queries.h"

namespace belay {

/// Both block on the sources. One source that is down does not fail the outline.
Result<CatalogOutline> browse(const Catalog& catalog, const OutlineCatalog& query);
Result<ObjectPage> browse(const Catalog& catalog, const BrowseObjects& query);

} // namespace belay
