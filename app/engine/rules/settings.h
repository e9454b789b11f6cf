#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Only audits it. The engine then writes the file, and refuses the command if that fails.
Result<Subject> handle(Draft& draft, const ChangeSettings& command);

} // namespace belay::rules
