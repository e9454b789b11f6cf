#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const DeleteSession& command);
/// The state must hold every card that is tied to the action, and their sessions.
Result<Subject> handle(Draft& draft, const EraseAction& command);
Result<> handle(Draft& draft, const RetentionDue& input);

/// Blanks whatever on a card could quote its rows.
void eraseValues(ActionRecord& record);

/// Whether the event of its proposal holds its parameters. Those of a change of rows are values of rows, and an event
/// can never be erased.
bool auditsParams(const Action& action);

} // namespace belay::rules
