#pragma once

#include "app/programs/cli/text/card_rows.h"

namespace belay {

/// For one action, or all with an empty id. The agent role, which sees no other actions, gets none.
void findOverlaps(Invocation& invocation, const ActionId& id, std::function<void(std::vector<Overlap>)> next);

/// Reads the action's rows and prints its card. `done` learns whether any of it was left out.
void printCard(Invocation& invocation, const Action& action, Detail detail, std::function<void(bool isPartial)> done);

/// The commands that decide a proposal and, if its card was partial, the one that shows all of it.
void printHowToDecide(Invocation& invocation, const Action& action, bool isPartial);

/// What became of a decided action and, unless it ran or was rejected, what to do next. For one that is held, that
/// depends on whether its session is paused.
QString outcomeText(const Invocation& invocation, const Action& action, bool isPaused = false);
/// Prints that, unless the action is held: that ends a command, and is printed as its error.
void printOutcome(Invocation& invocation, const Action& action);

} // namespace belay
