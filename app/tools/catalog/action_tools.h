#pragma once

/// The actions as a model learns of them: from `list_actions`, and while they are few as a tool each.

#include "app/tools/catalog/catalog.h"
#include "models/records/message.h"

namespace belay {

/// `propose_action` has it too.
constexpr auto actionToolPrefix = "propose_";

/// The answer of `list_actions`, for one source or for all.
Result<ToolOutput> listActions(const Catalog& catalog, const QString& source);

/// Whether `actionTools` has to ask a source for the type of a key, and so may block.
bool actionToolsReachSources(const Catalog& catalog);

/// `propose_NAME` for each declared action, with its parameters as the schema. None if there are many.
QList<ToolSpec> actionTools(const Catalog& catalog);

/// A call to one of those as the call to `propose_action` that it stands for. Any other call as it is.
ToolCall withActionToolSpeltOut(const Catalog& catalog, ToolCall call);

} // namespace belay
