#include "app/platform/remote/engine_address.h"
#include "app/programs/cli/invocation.h"
#include "app/tools/hooks/hook_run.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/limits.h"

#include <QCoreApplication>

namespace belay {
namespace {

/// Within the ten minutes that both agents give a hook unless they are told otherwise.
constexpr qint64 usualHookSeconds = 540;
constexpr qsizetype largestHookInput = 64 * mebibyte;

void printHookSettings(Invocation& invocation, CodingAgent agent, std::chrono::seconds deadline)
{
    HookCommand command{.words = {QCoreApplication::applicationFilePath(), "hook", nameOf(agent)},
                        .deadline = deadline};
    if (invocation.arguments().has("attach")) {
        const QString link = invocation.arguments().value("attach");
        if (const Result<EngineAddress> address = parseLink(splitLinks(link).front()); !address)
            return invocation.failUsage(address.error().message);
        command.words << "--attach" << link;
    } else if (const std::optional<QString> workspace = invocation.workspace()) {
        command.words << "-w" << *workspace;
    } else {
        return;
    }
    if (invocation.arguments().has("mcp-name"))
        command.words << "--mcp-name" << invocation.arguments().value("mcp-name");
    command.words << "--deadline" << QString::number(deadline.count());
    QStringList quoted;
    std::ranges::transform(command.words, std::back_inserter(quoted), shellWord);
    command.shellLine = quoted.join(' ');

    invocation.console().note(
        agent == CodingAgent::ClaudeCode
            ? "Merge this into ~/.claude/settings.json, or a project's .claude/settings.local.json:"
            : "Merge this into ~/.codex/hooks.json. Codex skips it until you trust it with /hooks:");
    invocation.console().printData(toBytes(hookSettings(agent, command), 2) + '\n');
    invocation.end(ExitStatus::Done);
}

/// A hook starts no engine: nobody would be there to decide.
Result<std::unique_ptr<Access>> accessForHook(const Invocation& invocation)
{
    if (invocation.arguments().has("attach"))
        return Access::toLink(invocation.arguments().value("attach"));
    const Result<QString> folder = findWorkspace(invocation.arguments().value("workspace"), invocation.environment());
    if (!folder)
        return folder.error();
    return Access::toRunningEngine(*folder);
}

/// To both agents, status 2 blocks a call and any other failure lets it through. After a status event, 2 would make
/// the agent go on, and output would enter its context.
void answerHook(Invocation& invocation, CodingAgent agent, const HookEvent& event, bool ok, const QString& reason)
{
    const bool asksPermission = event.asksPermission();
    if (asksPermission)
        invocation.console().printData(hookDecision(agent, event.name, ok, reason));
    if (!ok)
        invocation.console().note("belay: " + reason);
    const bool isUnheard = asksPermission && invocation.console().outputFailure();
    invocation.end(isUnheard ? ExitStatus::WrongUsage : ExitStatus::Done);
}

void runHook(Invocation& invocation, CodingAgent agent)
{
    std::optional<qint64> seconds = usualHookSeconds;
    if (!invocation.readNumber("deadline", 1, 86'400, seconds))
        return;
    const std::chrono::seconds deadline(*seconds);
    if (invocation.arguments().has("print-config"))
        return printHookSettings(invocation, agent, deadline);
    if (isTerminal(Stream::Input))
        return invocation.failUsage("A coding agent runs this command. To set that up, add --print-config.");

    const Result<QByteArray> input = readAllInput(largestHookInput);
    const Result<HookEvent> event = input ? readHookEvent(*input) : input.error();
    if (!event && input && onlyReportsStatus(*input))
        return answerHook(invocation, agent, {}, false, event.error().message);
    if (!event)
        return invocation.fail({ErrorCode::Configuration, event.error().message});
    const auto answer = [&invocation, agent, heard = *event](bool ok, const QString& reason) {
        answerHook(invocation, agent, heard, ok, reason);
    };
    Result<std::unique_ptr<Access>> access = accessForHook(invocation);
    if (!access)
        return answer(false, "Belay cannot be reached. " + access.error().message);

    const Arguments& arguments = invocation.arguments();
    const Result<QString> workspace = findWorkspace(arguments.value("workspace"), invocation.environment());
    const HookSetup setup{agent, deadline, arguments.has("mcp-name") ? arguments.value("mcp-name") : "belay",
                          workspace ? *workspace : QString()};
    auto* run = new HookRun(invocation.keep(*std::move(access)), setup, *event, &invocation);
    QObject::connect(run, &HookRun::ended, &invocation, answer);
    invocation.onInterrupt([run] { run->giveUp("The coding agent stopped waiting."); });
}

} // namespace

Verbs hookVerbs()
{
    const std::vector<Option> options{
        {"print-config", {}, "Print the settings that make the agent run this"},
        {"deadline", "SECONDS", "Deny a call that is not decided by then; 540 by default"},
        {"mcp-name", "NAME", "What the agent's settings call Belay's MCP server; \"belay\" by default"}};
    const QString details = "It reads one event from standard input. A tool call becomes a card, and is denied unless "
                            "it is approved in time, as it is when no Belay is running.";
    return {{.name = "hook claude-code",
             .summary = "Put Claude Code's tool calls in the inbox",
             .options = options,
             .run = [](Invocation& invocation) { runHook(invocation, CodingAgent::ClaudeCode); },
             .details = details},
            {.name = "hook codex",
             .summary = "Put Codex's tool calls in the inbox",
             .options = options,
             .run = [](Invocation& invocation) { runHook(invocation, CodingAgent::Codex); },
             .details = details}};
}

} // namespace belay
