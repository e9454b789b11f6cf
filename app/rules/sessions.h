#pragma once

#include "app/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const StartSession& command);
Result<Subject> handle(Draft& draft, const SendMessage& command);
Result<Subject> handle(Draft& draft, const PauseSession& command);
Result<Subject> handle(Draft& draft, const ResumeSession& command);
Result<Subject> handle(Draft& draft, const StopSession& command);

/// Pauses a running session on the engine's own account.
void pauseBecause(Draft& draft, const SessionId& id, const QString& reason);

/// Begins the turns that are now due, ends a session that has nothing left to do, and brings the session's derived
/// fields up to date. It runs after every input that touched the session, so no other rule has to.
void settle(Draft& draft, const SessionId& id);

} // namespace belay::rules
