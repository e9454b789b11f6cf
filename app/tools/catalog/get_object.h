#pragma once

#include "app/sources/source.h"

namespace belay {

/// The result of `get_object`: the object with that key, those it refers to, and a sample of those that refer to it.
Result<Json> getObject(Source& source, const Ontology& ontology, const ObjectType& type, const Json& key);

} // namespace belay
