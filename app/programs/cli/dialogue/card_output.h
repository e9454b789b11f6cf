#pragma once

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/text/card.h"

namespace belay {

/// Ends the invocation, under `--json` with the action and all of its rows.
void finishWithAction(Invocation& invocation, const Action& action, ExitStatus status = ExitStatus::Done);

/// The same, and without `--json` with its card.
void finishWithCard(Invocation& invocation, const Action& action, Detail detail);

} // namespace belay
