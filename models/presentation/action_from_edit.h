#pragma once

#include "models/records/action.h"

namespace belay {

/// A declared action, as `belay.json` has one, that does what this `edit_rows` did, with its values as parameters.
Json actionFromEdit(const Action& edit);

} // namespace belay
