#pragma once

#include "models/domain/queries.h"

namespace belay {

/// Copies a store as it is at one moment, whether or not an engine is writing to it, and verifies the copy's audit.
/// The copy appears whole or not at all, only its owner can read it, and it never replaces a file.
Result<AuditReport> backUpStore(const QString& store, const QString& copy);

} // namespace belay
