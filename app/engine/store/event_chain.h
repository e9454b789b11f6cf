#pragma once

/// The audit's hash chain. An event's hash is the SHA-256, in hexadecimal, of the previous event's hash followed by
/// the event's own JSON without `hash`: compact, in UTF-8, with sorted keys. The first event has no previous hash.

#include "app/engine/store/audit_reader.h"
#include "models/protocol/queries.h"

namespace belay::store {

struct ChainHead
{
    qint64 seq = 0;
    QString hash;
};

/// Sets each event's `seq` and `hash`.
void chainEvents(ChainHead head, std::vector<Event>& events);

// These two may throw a Failure.
Event eventOf(const StoredEvent& row);
AuditReport verifyChain(AuditReader& audit, const QString& notedHead);

} // namespace belay::store
