#pragma once

/// Taking back an executed action, by a new proposal.

#include "app/engine/rules/draft.h"

namespace belay::rules {

const Action* openUndoOf(const State& state, const ActionId& id);

/// The action, if an undo may be proposed for it now.
Result<const Action*> undoable(const State& state, const ActionId& id);

Result<Subject> handle(Draft& draft, const UndoAction& command, const ReviewedProposal& proposal);

/// Marks what `executed` has undone, if it is an undo.
void noteUndone(Draft& draft, const Action& executed);

} // namespace belay::rules
