#pragma once

#include "app/sources/source.h"

namespace belay {

/// The result of `find`. It looks at the names of every table's rows, or at all the text of the one type that is
/// given. What the time limit leaves unsearched, it names. Throws its refusals.
Json findObjects(Source& source, const Ontology& ontology, const QString& text, const ObjectType* only);

} // namespace belay
