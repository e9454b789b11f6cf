#pragma once

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// For `belay check`: each kind of write that the role may make but Belay would refuse or could not undo, and why.
QStringList adviceOnTables(const Schema& schema, const QStringList& previewMayCall);

} // namespace belay::postgres
