#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Begins the turns that are now due, ends a session that has nothing left to do, and brings the session's derived
/// fields up to date. It runs after every input that touched the session, so no other rule has to.
void settle(Draft& draft, const SessionId& id);

Result<> handle(Draft& draft, const SessionReviewed& input);

/// Marks the message as carried by the agent's current turn. The caller takes it out of the inbox.
void deliver(Draft& draft, const Agent& agent, const Queued& queued);

} // namespace belay::rules
