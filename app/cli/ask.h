#pragma once

#include "app/cli/invocation.h"

namespace belay {

/// `--agent`, `--model` and `--llm`.
std::vector<Option> agentOptions();

/// The session that those options and the prompt ask for. On failure it has ended the invocation.
std::optional<StartSession> requestedSession(Invocation& invocation);

} // namespace belay
