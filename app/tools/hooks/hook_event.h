#pragma once

#include "models/base/json.h"

namespace belay {

/// What a coding agent writes to a hook's standard input. Claude Code and Codex use the same names.
struct HookEvent
{
    QString name;   ///< Such as "PreToolUse".
    QString detail; ///< What started a session, or a notification's type.
    QString session;
    QString folder;
    QString transcript; ///< The path of the agent's own record.
    QString subagentId; ///< Empty for the main agent.
    QString subagentType;

    QString tool;
    Json input = Json::object();
    QString callId;
    Json response; ///< The tool's, or its error.
    Json batch;    ///< The calls of a `PostToolBatch`.
    bool interrupted = false;
    bool repaired = false; ///< Something in it could not be read, and was left out.

    [[nodiscard]] bool asksPermission() const;
};

Result<HookEvent> readHookEvent(const QByteArray& bytes);

/// Whether input that cannot be read is at least plainly not a call that waits for permission.
bool onlyReportsStatus(const QByteArray& bytes);

/// The start of a tool's response, as text.
QString outcomeText(const Json& response);

} // namespace belay
