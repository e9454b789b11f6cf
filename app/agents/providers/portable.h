#pragma once

#include "app/agents/providers/model.h"

namespace belay {

/// Repairs what any of the APIs would refuse, whichever model wrote the history: odd names, foreign or repeated call
/// ids, empty messages, private schema keywords. Drops the reasoning of other providers.
/// A message's repair depends only on those before it.
ModelRequest portable(ModelRequest request);

/// The name under which a tool is offered: its own, if every API accepts that.
QString wireName(const QString& tool);

} // namespace belay
