#pragma once

/// An action from its approval to its outcome.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Records the decision of this person or rule, and makes the action due.
void grantApproval(Draft& draft, Action& action, const QString& by);
/// Holds an approved action back, or lets it go on with what it was waiting for.
void setHeld(Action& action, bool held);

/// Replaces any token that the action has.
void bindToken(Draft& draft, ActionRecord& record, const QString& secretDigest);

Result<Subject> handle(Draft& draft, const ExecuteAction& command);
Result<> handle(Draft& draft, const TokenMinted& input);
Result<> handle(Draft& draft, const TokenPresented& input);
Result<> handle(Draft& draft, const ExecutionEnded& input);
Result<> handle(Draft& draft, const ExecutionInterrupted& input);

/// Approved, and held back by neither a pause nor a wait for its source or for a client.
bool isDue(const State& state, const ActionRecord& record);
/// Whether a pause or a stop forbids its execution to begin.
bool isWithheld(const State& state, const ActionRecord& record);

/// Pauses, resumes or stops the approved actions that no agent waits for, and that so belong to no session's controls.
void controlLoneActions(Draft& draft, Control control);

} // namespace belay::rules
