#pragma once

#include "app/agents/steps/live_configuration.h"

namespace belay {

/// Blocks, for at most a minute, on whatever the entry names. It needs a thread without an event loop of its own.
Result<QString> trySettings(const LiveConfiguration& live, const TrySettings& query, const Actor& actor);

} // namespace belay
