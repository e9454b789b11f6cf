#pragma once

#include "app/sources/postgres/capture.h"
#include "app/sources/postgres/writes.h"

namespace belay::postgres {

/// Puts back the direct and cascaded rows of `written`, with the triggers and foreign keys on, since a plain role
/// cannot switch them off. Returns the values that it gave, as the writes of effect 0.
std::vector<Write> restoreRows(Connection& writer, const Schema& schema, const RowChanges& written, Capture& capture);

} // namespace belay::postgres
