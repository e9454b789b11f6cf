#include "app/tools/hooks/hook_config.h"

namespace belay {

Json hookSettings(CodingAgent agent, const HookCommand& command)
{
    const bool isClaude = agent == CodingAgent::ClaudeCode;
    const Json start = isClaude
        ? Json{{"type", "command"}, {"command", command.words.front()}, {"args", command.words.mid(1)}}
        : Json{{"type", "command"}, {"command", command.shellLine}};
    const auto entry = [](const Json& hook) { return Json::array({{{"hooks", Json::array({hook})}}}); };

    const QStringList statusEvents = QStringList{"SessionStart", "UserPromptSubmit", "PermissionRequest",
                                                 "PostToolUse",  "SubagentStart",    "SubagentStop",
                                                 "Stop",         "SessionEnd"}
        + (isClaude ? QStringList{"PostToolUseFailure", "PostToolBatch", "StopFailure", "Notification"}
                    : QStringList{"Interrupt"});
    Json hooks = Json::object();
    for (const QString& event : statusEvents)
        hooks[event.toStdString()] = entry(start);

    // Both agents let a call through when a hook runs out of their time, so Belay's own deadline must come first.
    Json gate = start;
    gate["timeout"] = command.deadline.count() + 30;
    if (isClaude) {
        gate["onFailure"] = "block";
        hooks["PreSkillShellCommand"] = entry(gate);
    } else {
        // Codex runs the call if its hook crashes or is missing, and stops only at status 2 with a reason.
        gate["command"] =
            QString(command.shellLine + R"( || /bin/sh -c 'echo "The hook of Belay failed." >&2; exit 2')");
    }
    hooks["PreToolUse"] = entry(gate);
    return {{"hooks", hooks}};
}

QByteArray hookDecision(CodingAgent agent, const QString& event, bool allowed, const QString& reason)
{
    // Codex counts "allow" as a mistake unless it comes with changed arguments.
    if (allowed && (agent == CodingAgent::Codex || reason.isEmpty()))
        return {};
    const Json decision = {{"hookEventName", event},
                           {"permissionDecision", allowed ? "allow" : "deny"},
                           {"permissionDecisionReason", reason}};
    return toBytes({{"hookSpecificOutput", decision}}) + '\n';
}

} // namespace belay
