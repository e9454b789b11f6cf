#include "app/tools/hooks/call_review.h"

#include "app/tools/hooks/codex_transcript.h"
#include "app/tools/hooks/edit_preview.h"
#include "app/tools/hooks/patch_review.h"
#include "app/tools/workstation/self_protection.h"
#include "app/tools/workstation/shell_words.h"
#include "models/base/text.h"
#include "models/presentation/file_change.h"

#include <QDir>
#include <QRegularExpression>

namespace belay {
namespace {

/// They ask the user, plan, wait or look a tool up.
bool actsOnlyInside(const QString& tool)
{
    static const QRegularExpression names(
        R"(\A(?:AskUserQuestion|ToolSearch|TodoWrite|Task(?:Create|Get|List|Output|Update)|(?:Agent|Bash)Output|ListAgents)"
        R"(|(?:Enter|Exit)PlanMode|CronList|ReportFindings|update_plan|tool_search|request_user_input(?:_async)?)"
        R"(|send_message_to_user_async|list_agent_models|(?:clock\W?_*)?(?:sleep|curr_time))"
        R"(|(?:(?:collaboration|multi_agent_v\d)\W?_*)?(?:wait|wait_agent|list_agents))\z)");
    return names.match(tool).hasMatch();
}

QString inboxLineFor(const HookEvent& event)
{
    if (event.tool == "apply_patch")
        return shortened(filesOfPatch(event).join(", "), 200);
    for (const char* key : {"command", "file_path", "url", "pattern", "query", "description"}) {
        if (const QString text = stringIn(member(event.input, key)); !text.isEmpty())
            return startOf(text, 1'000);
    }
    return {};
}

/// The files and the commands that a call names. Any tool may have them, so they are known by their keys.
struct Targets
{
    QStringList paths;
    QStringList commands;

    void collect(const QString& key, const Json& value)
    {
        static const QRegularExpression place("path|file|dir|folder|cwd|ur[il]|source|destination|target",
                                              QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression program(R"(\A(?:command|cmd|script|code|chars)\z)");
        if (value.is_structured()) {
            for (const auto& item : value.items())
                collect(value.is_array() ? key : exactText(item.key()), item.value());
        } else if (program.match(key).hasMatch()) {
            commands << stringIn(value);
        } else if (place.match(key).hasMatch() && value.is_string() && !stringIn(value).contains('\n')) {
            paths << stringIn(value);
        }
    }
};

Targets targetsOf(const HookEvent& event)
{
    Targets targets{.paths = filesOfPatch(event)};
    if (event.tool != "apply_patch")
        targets.collect({}, event.input);
    if (const QString names = stringIn(member(event.input, event.tool == "Glob" ? "pattern" : "glob"));
        !names.isEmpty() && !names.startsWith('!'))
        targets.paths << names;
    return targets;
}

Result<> checkProtection(const HookEvent& event, const Targets& targets, const SelfProtection& protection)
{
    static const QRegularExpression deciding(R"(\Amcp__.*__(?:approve|reject)_action\z)");
    if (event.repaired)
        return Error{ErrorCode::Invalid, "Its arguments hold half a character or are nested too deeply to be shown."};
    if (deciding.match(event.tool).hasMatch() && event.input.contains("operator_key"))
        return Error{ErrorCode::Forbidden, "Deciding a card is for people, so no agent may do it."};
    for (const QString& path : targets.paths) {
        if (Result<> allowed = protection.checkPath(path); !allowed)
            return allowed;
    }
    for (const QString& command : targets.commands) {
        if (Result<> allowed = protection.checkCommand(command); !allowed)
            return allowed;
    }
    if (event.tool != "Grep")
        return Done{};
    QStringList names = stringIn(member(event.input, "glob")).split(' ', Qt::SkipEmptyParts);
    if (const QString type = stringIn(member(event.input, "type")); names.isEmpty() && !type.isEmpty())
        names << (type == "all" ? "*" : "*." + type);
    const QString path = stringIn(member(event.input, "path"));
    return protection.checkSearch(path.isEmpty() ? "." : path, names);
}

/// Belay's rules and agents, or the settings that make the agent run this hook.
bool mayChangeTheGate(const HookEvent& event, const Targets& targets, const SelfProtection& protection)
{
    static const QRegularExpression settings(
        R"((?<![\w.-])(?:belay\.json|\.claude/settings[\w.]*\.json|\.codex/(?:hooks\.json|config\.toml))(?![\w.-]))"
        R"(|\bbelay\b.*\bagents\s+(?:set|delete)\b)");
    if (QStringList{"Read", "Grep", "Glob"}.contains(event.tool))
        return false;
    QStringList named = targets.paths + targets.commands;
    const QString agents =
        protection.workspace.isEmpty() ? QString() : QDir(protection.workspace + "/agents").canonicalPath();
    for (const QString& path : targets.paths) {
        const QFileInfo file(QDir(protection.folder).filePath(path));
        named << file.canonicalFilePath();
        if (!agents.isEmpty() && file.dir().canonicalPath() == agents)
            return true;
    }
    return !named.filter(settings).isEmpty();
}

void describeChanges(CallTool& call, const HookEvent& event)
{
    call.remarks << surprisesOfPatch(event);
    if (!editsFile(event))
        return;
    const Result<RowChange> edit = previewEdit(event);
    if (!edit) {
        call.remarks << "No diff can be shown, and the agent may adjust line breaks and quotes. "
                + edit.error().message;
        return;
    }
    call.changes = {*edit};
    call.summary = summarizeFileChange(*edit, event.folder);
}

} // namespace

CallTool reviewCall(const HookEvent& event, const HookSetup& setup)
{
    CallTool call{
        .tool = event.tool, .arguments = event.input, .callKey = event.callId, .summary = inboxLineFor(event)};
    SelfProtection protection{event.folder, setup.workspace};
    bool takesTyping = false;
    if (setup.agent == CodingAgent::Codex && event.tool == "Bash") {
        const CodexTranscript transcript(event.transcript);
        takesTyping =
            transcript.mayGiveTerminal(event.callId) || awaitsTyping(stringIn(member(event.input, "command")));
        // Some versions give the session's folder, and others the command's own.
        if (const QString own = transcript.folderOf(event.callId); !own.isEmpty())
            protection.folder = own;
    }
    // What these two do depends on where they run, which their own arguments leave out.
    if (event.tool == "Bash" || event.tool == "apply_patch")
        call.arguments["cwd"] = protection.folder;

    const Targets targets = targetsOf(event);
    if (const Result<> allowed = checkProtection(event, targets, protection); !allowed) {
        call.handling = Handling::Refused;
        call.remarks << allowed.error().message;
        return call;
    }
    if (event.tool.startsWith("mcp__" + setup.mcpName + "__") || actsOnlyInside(event.tool)) {
        call.handling = actsOnlyInside(event.tool) ? Handling::Harmless : Handling::Forwarded;
        return call;
    }
    if (takesTyping) {
        call.remarks << "Interactive: Codex may go on typing into this program, and none of that comes to Belay. "
                        "No rule can allow it.";
    }
    if (mayChangeTheGate(event, targets, protection))
        call.remarks << "It may change Belay's rules or agents, or this agent's hook. No rule can allow it.";
    call.handling = call.remarks.isEmpty() ? Handling::Usual : Handling::ByPerson;
    describeChanges(call, event);
    return call;
}

} // namespace belay
