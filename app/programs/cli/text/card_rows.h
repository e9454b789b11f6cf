#pragma once

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/text/diff.h"

namespace belay {

/// As many of an action's rows as its card shows, and what is known of all of them.
struct CardRows
{
    RowChanges rows;
    UnreadRows unread;
    ChangeTally tally;
};

void readCardRows(Invocation& invocation, const Action& action, Detail detail,
                  const std::function<void(CardRows)>& next);

} // namespace belay
