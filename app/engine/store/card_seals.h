#pragma once

/// Ties actions and their rows, which are stored beside the audit and shown with it, to its chain.

#include "app/engine/store/audit_reader.h"

namespace belay::store {

/// Adds digests of the change's new cards and rows to its events.
void sealCards(Change& change, const std::vector<StoredChanges>& rows);

/// Whether the rows that an event with a `rows_digest` records are stored as they were.
bool rowsMatch(AuditReader& audit, const Event& event);

/// What is wrong with the first action that differs from what its events say, if any does.
QString flawInCards(AuditReader& audit);

} // namespace belay::store
