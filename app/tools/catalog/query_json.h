#pragma once

#include "app/tools/catalog/object_query.h"

namespace belay {

/// The body of `ontology/query`: the arguments of `query_objects` in their plainest form, with every key there.
/// `skip` and `anywhere` are beyond the contract, and are added for the source to deal with.
Json queryAsJson(const ObjectQuery& query, qint64 limit);

} // namespace belay
