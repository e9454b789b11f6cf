#pragma once

/// Pausing, resuming and stopping one agent, one session or all.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const PauseSession& command);
Result<Subject> handle(Draft& draft, const ResumeSession& command);
Result<Subject> handle(Draft& draft, const StopSession& command);
Result<Subject> handle(Draft& draft, const ControlAll& command);
Result<Subject> handle(Draft& draft, const SetBudget& command);

/// Pauses a running session on the engine's own account.
void pauseBecause(Draft& draft, const SessionId& id, const QString& reason);

/// Stops it with its descendants, and its session too if that leaves nobody.
void stopAgent(Draft& draft, const AgentId& id);

} // namespace belay::rules
