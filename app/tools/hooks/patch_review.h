#pragma once

/// Reads a call of Codex's `apply_patch`. Any other call has no files and no surprises.

#include "app/tools/hooks/hook_event.h"

#include <QStringList>

namespace belay {

/// Those that it adds, changes, deletes or moves to.
QStringList filesOfPatch(const HookEvent& event);

/// What it would do to the files on disk that its own lines do not show, as remarks for its card.
QStringList surprisesOfPatch(const HookEvent& event);

} // namespace belay
