#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// Each under its caption, quoted so that none can pass for Belay's own words.
Lines commentLines(const std::vector<Comment>& comments, int width);

/// The last few things that the agent had read, for the card itself.
Lines readingsInBrief(const Invocation& invocation, const ActionId& id, const Trace& trace, int width);
Lines traceLines(Invocation& invocation, const Trace& trace);
/// Each with the command that removes it.
Lines keptNoteLines(Invocation& invocation, const std::vector<Memory>& notes);

} // namespace belay
