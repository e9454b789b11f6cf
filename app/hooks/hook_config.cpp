#include "app/hooks/hook_config.h"

namespace belay {

Json hookSettings(CodingAgent agent, const HookCommand& command)
{
    const bool isClaude = agent == CodingAgent::ClaudeCode;
    const Json start = isClaude
        ? Json{{"type", "command"}, {"command", command.words.front()}, {"args", command.words.mid(1)}}
        : Json{{"type", "command"}, {"command", command.shellLine}};
    const auto entry = [](const Json& hook) { return Json::array({{{"hooks", Json::array({hook})}}}); };

    QStringList statusEvents{"SessionStart",  "UserPromptSubmit", "PostToolUse",
                             "SubagentStart", "SubagentStop",     "Stop"};
    if (isClaude)
        statusEvents << "PostToolUseFailure"
                     << "StopFailure"
                     << "Notification"
                     << "SessionEnd";
    Json hooks = Json::object();
    for (const QString& event : statusEvents)
        hooks[event.toStdString()] = entry(start);

    // Both agents let a call through when a hook runs out of their time, so Belay's own deadline must come first.
    Json gate = start;
    gate["timeout"] = command.deadline.count() + 30;
    if (isClaude)
        gate["onFailure"] = "block";
    hooks["PreToolUse"] = entry(gate);
    return {{"hooks", hooks}};
}

QByteArray hookDecision(CodingAgent agent, bool allowed, const QString& reason)
{
    // Codex counts "allow" as a mistake unless it comes with changed arguments.
    if (allowed && agent == CodingAgent::Codex)
        return {};
    const Json decision = {{"hookEventName", "PreToolUse"},
                           {"permissionDecision", allowed ? "allow" : "deny"},
                           {"permissionDecisionReason", reason}};
    return toBytes({{"hookSpecificOutput", decision}}) + '\n';
}

} // namespace belay
