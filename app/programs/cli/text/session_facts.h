#pragma once

/// How a session's agents and spending read at the command line.

#include "app/programs/cli/terminal/line.h"
#include "models/records/message.h"
#include "models/records/session.h"

namespace belay {

/// "unknown" where a price or a count is.
QString costText(const Usage& usage);
QString tokensText(const Session& session);
QString budgetText(const Budget& budget);
/// "queued" or "delivered at turn 3".
Line deliveryOf(const Message& message);

/// The head of `sessions show`.
Lines sessionFacts(const Session& session);

} // namespace belay
