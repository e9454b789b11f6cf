#pragma once

#include "models/domain/json.h"

#include <QStringList>

#include <chrono>

namespace belay {

enum class CodingAgent { ClaudeCode, Codex };

constexpr auto enumNames(CodingAgent /*tag*/)
{
    return std::array{"claude-code", "codex"};
}

/// How one agent is to start the hook. Claude Code takes the words as they are, and Codex as a line for a shell.
struct HookCommand
{
    QStringList words;
    QString shellLine;
    std::chrono::seconds deadline;
};

/// The settings that make the agent call Belay before each tool call and as its status changes.
Json hookSettings(CodingAgent agent, const HookCommand& command);

/// What to print for a `PreToolUse`. Empty where the agent takes silence to mean yes.
QByteArray hookDecision(CodingAgent agent, bool allowed, const QString& reason);

} // namespace belay
