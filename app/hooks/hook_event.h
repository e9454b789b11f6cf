#pragma once

#include "models/domain/row_change.h"

#include <optional>

namespace belay {

/// What a coding agent writes to a hook's standard input. Claude Code and Codex use the same names.
struct HookEvent
{
    QString name;   ///< Such as "PreToolUse".
    QString detail; ///< What started a session, or a notification's type.
    QString session;
    QString folder;
    QString subagentId; ///< Empty for the main agent.
    QString subagentType;

    QString tool;
    Json input = Json::object();
    QString callId;
    QString outcome; ///< The start of the tool's response, or of its error.

    [[nodiscard]] bool asksPermission() const { return name == "PreToolUse"; }
};

Result<HookEvent> readHookEvent(const QByteArray& bytes);

/// What a `Write` or an `Edit` would make of its file as that is now. Nothing for any other tool, and where that
/// cannot be told, as for a file that is too large or lacks the text to replace.
std::optional<RowChange> previewEdit(const HookEvent& event);

} // namespace belay
