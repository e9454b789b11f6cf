#pragma once

#include "app/tools/object_query.h"

namespace belay {

/// The body of `ontology/query`: the arguments of `query_objects` in their plainest form, with every key there.
Json queryAsJson(const ObjectQuery& query, qint64 limit);

} // namespace belay
