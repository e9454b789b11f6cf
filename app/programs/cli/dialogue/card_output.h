#pragma once

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/text/card.h"

namespace belay {

ActionId namedAction(const Invocation& invocation);

/// Ends the invocation, under `--json` with the action and all of its rows.
void finishWithAction(Invocation& invocation, const Action& action, ExitStatus status = ExitStatus::Done);

/// The same, and without `--json` with its card.
void finishWithCard(Invocation& invocation, const Action& action, Detail detail);

/// The same for an action that has just been proposed. One that a rule has allowed is shown once it has run, since
/// this may be the only process that can run it.
void finishWithProposal(Invocation& invocation, const Action& action);

} // namespace belay
