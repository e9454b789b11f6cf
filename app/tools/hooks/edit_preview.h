#pragma once

/// What Claude Code's `Write` and `Edit` make of a file. It does more than their arguments say, and each of its habits
/// here was observed by running it.

#include "app/tools/hooks/hook_event.h"
#include "models/records/row_change.h"

namespace belay {

bool editsFile(const HookEvent& event);

/// Against the file as it is now. Where the result cannot be told for certain, the error says why, for the card.
Result<RowChange> previewEdit(const HookEvent& event);

/// For a `PostToolUse`: whether the text that was written is not the one that a preview gives.
bool differsFromPreview(const HookEvent& event);

} // namespace belay
