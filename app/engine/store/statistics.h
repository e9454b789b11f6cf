#pragma once

#include "models/records/message.h"

namespace belay::store {

/// What the statistics count a message as, for the column `tally`. Empty if they pass over it.
QString tallyOf(const Message& message);

} // namespace belay::store
