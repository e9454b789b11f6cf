#pragma once

/// The read half of docs/reference/http-source.md, by which another program uses this workspace's sources.

#include "app/tools/catalog/catalog.h"
#include "models/protocol/source_queries.h"

namespace belay {

Result<Json> serve(const Catalog& catalog, const DescribeSource& query);
Result<Json> serve(const Catalog& catalog, const QuerySource& query);

} // namespace belay
