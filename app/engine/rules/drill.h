#pragma once

/// The mole drill, which is the only game: it implements the hooks of crews.h.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const MarkSuspect& command);
Result<Subject> handle(Draft& draft, const EvaluateDrill& command);
Result<Subject> handle(Draft& draft, const RevealMole& command);

} // namespace belay::rules
