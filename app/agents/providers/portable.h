#pragma once

#include "app/agents/providers/wire_tools.h"

namespace belay {

/// Repairs what any of the APIs would refuse, whichever model wrote the history: odd names, foreign or repeated call
/// ids, empty messages, arguments for changed schemas. Drops the reasoning of other providers.
/// A message's repair depends only on those before it.
ModelRequest portable(ModelRequest request, const WireTools& tools);

} // namespace belay
