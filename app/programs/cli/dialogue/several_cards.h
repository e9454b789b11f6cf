#pragma once

#include "app/programs/cli/invocation.h"
#include "models/client/decisions.h"

namespace belay {

QStringList namedActions(const Invocation& invocation);

/// Decides each action that the operands name, and ends the invocation with a failure unless all went as meant.
void decideSeveral(Invocation& invocation, const JointDecision& decision);

} // namespace belay
