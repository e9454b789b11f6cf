#pragma once

/// The audit's hash chain. An event's hash is the SHA-256, in hexadecimal, of the previous event's hash followed by
/// the event's own JSON without `hash`: compact, in UTF-8, with sorted keys. The first event has no previous hash.

#include "app/engine/store/database.h"
#include "models/protocol/queries.h"

namespace belay::store {

/// Sets each event's `seq` and `hash`, and stores it.
void appendEvents(Database& database, std::vector<Event>& events);

/// The columns that `eventIn` reads.
constexpr auto eventColumns = "seq, time, type, severity, actor, session, action, summary, details, hash";
Event eventIn(const Statement& row);

AuditReport verifyChain(Database& database, const QString& notedHead);

} // namespace belay::store
