#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// Who a new session's agents are, their model and their budget.
std::vector<Option> agentOptions();

/// Opens the connection and starts the session that those options and the prompt ask for.
void startRequestedSession(Invocation& invocation, std::function<void(Session)> started);

} // namespace belay
