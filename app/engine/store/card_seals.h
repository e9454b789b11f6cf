#pragma once

/// Ties actions and their rows, which are stored beside the audit and shown with it, to its chain.

#include "app/engine/rules/change.h"
#include "app/engine/store/database.h"

namespace belay::store {

/// Adds digests of the change's new cards and rows to its events. The rows must have been stored.
void sealCards(Database& database, Change& change);

/// Whether the rows that an event with a `rows_digest` records are stored as they were.
bool rowsMatch(Database& database, const Event& event);

/// What is wrong with the first action that differs from what its events say, if any does.
QString flawInCards(Database& database);

} // namespace belay::store
