#pragma once

#include "models/records/action.h"

namespace belay {

/// Whether the action is a command line, under its parameter "command". Such a tool can do anything, so its card
/// allows the command and never the tool.
inline bool runsCommand(const Action& action)
{
    // Codex passes a patch under that name.
    return action.kind == ActionKind::Shell
        || (traitsOf(action.kind).runsAtItsAgent && action.action != "apply_patch"
            && action.params.contains("command"));
}

} // namespace belay
