#pragma once

/// Guests' sessions: arriving, staying and leaving.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// The same for the same actor, kind and key, so that a pause outlasts a reconnection.
SessionId sessionOfGuest(const QString& owner, const GuestName& guest);

/// The sessions of this actor's guests that are in memory, oldest first.
std::vector<SessionId> guestSessionsOf(const State& state, const QString& owner);

/// The names and patterns of what an MCP client may call.
QStringList toolsForMcpClients();

/// Notes that the guest is there, starting or reviving its session if need be.
Result<Agent*> receiveGuest(Draft& draft, const GuestName& guest);

Result<Subject> handle(Draft& draft, const VisitGuest& command);

/// Cancels every call of this actor's guests, and sees them off.
void dismissGuestsOf(Draft& draft, const QString& owner);

/// Says whether the guest has left with no call open, and otherwise sets when it will have.
bool settleGuest(Draft& draft, Session& session);

} // namespace belay::rules
