#pragma once

#include "models/base/json.h"

#include <QStringList>

#include <chrono>

namespace belay {

enum class CodingAgent { ClaudeCode, Codex };

constexpr auto enumNames(CodingAgent /*tag*/)
{
    return std::array{"claude-code", "codex"};
}

/// What the hook's command line says.
struct HookSetup
{
    CodingAgent agent = CodingAgent::ClaudeCode;
    std::chrono::seconds deadline;
    QString mcpName;   ///< What the agent's settings call Belay's own MCP server.
    QString workspace; ///< Empty if it is not on this machine.
};

/// How one agent is to start the hook. Claude Code takes the words as they are, and Codex as a line for a shell.
struct HookCommand
{
    QStringList words;
    QString shellLine;
    std::chrono::seconds deadline;
};

/// The settings that make the agent call Belay before each tool call and as its status changes.
Json hookSettings(CodingAgent agent, const HookCommand& command);

/// What to print for an event that asks permission. Empty where the agent takes silence to mean yes, and for a call
/// that is let through with no reason: "allow" would also skip the question that it is there to ask.
QByteArray hookDecision(CodingAgent agent, const QString& event, bool allowed, const QString& reason);

} // namespace belay
