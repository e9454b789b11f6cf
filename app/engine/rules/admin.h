#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// These two only decide and record. The engine changes the agent's file before the commit, and puts it back if that
/// fails.
Result<Subject> handle(Draft& draft, const SaveAgent& command);
Result<Subject> handle(Draft& draft, const DeleteAgent& command);
Result<Subject> handle(Draft& draft, const ClearMemory& command);

} // namespace belay::rules
