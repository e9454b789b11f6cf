#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// Prints an agent's question and, if `asks`, sends what the person at the terminal answers. One that is left open
/// is followed by the command that answers it.
void presentQuestion(Invocation& invocation, const SessionId& id, const Question& question, bool asks, QObject* context,
                     const std::function<void()>& done);

} // namespace belay
