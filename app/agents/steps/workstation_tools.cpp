#include "app/agents/steps/workstation_tools.h"

#include "app/platform/logging/guarded.h"
#include "app/tools/workstation/calls.h"
#include "app/tools/workstation/diagnostics.h"
#include "app/tools/workstation/self_protection.h"
#include "app/tools/workstation/shell.h"
#include "app/tools/workstation/tool_specs.h"
#include "app/tools/workstation/writing.h"
#include "models/base/digest.h"
#include "models/base/text.h"
#include "models/presentation/file_change.h"

#include <QFileInfo>

#include <QSysInfo>

namespace belay {
namespace {

constexpr auto workstationSource = "workstation";
constexpr std::chrono::seconds longestDiagnosis{20};

Result<WorkstationSettings> settingsFor(const LiveConfiguration& configuration, const QString& agent,
                                        const QString& tool)
{
    // Its model does not matter here, and the offline one is always there.
    const auto profile = configuration.registry().get(configuration.toolkit()->config, agent, {}, LlmMode::Mock);
    if (!profile)
        return profile.error();
    if (!(*profile)->info.tools.contains(tool))
        return Error{ErrorCode::Forbidden, QString("The agent %1 no longer has the tool %2.").arg(agent, tool)};
    WorkstationSettings settings = (*profile)->workstation;
    if (!configuration.toolkit()->config.store.isEmpty())
        settings.server = QSysInfo::machineHostName() + ':' + configuration.workspace();
    return settings;
}

QString definitionFrom(const WorkstationSettings& settings, const QString& tool)
{
    return digestOf(toBytes(Json::array({settings.folder, tool == runShellTool ? settings.containerImage : QString()}))
                    + settings.server.toUtf8());
}

QString secondsOf(Milliseconds time)
{
    return QString("%1 s").arg(std::chrono::ceil<std::chrono::seconds>(time).count());
}

Result<> describeCommand(Proposal& card, const Folder& folder, const WorkstationSettings& settings,
                         const QString& workspace, const QProcessEnvironment& environment)
{
    const Result<QString> command = readShellCommand(card.params);
    if (!command)
        return command.error();
    card.kind = ActionKind::Shell;
    card.summary = shortened(command->simplified(), 200);
    card.description = QString("Runs in %1, for at most %2.").arg(folder.root(), secondsOf(settings.shellTime));
    if (settings.containerImage.isEmpty()) {
        card.remarks << "No container: it can do whatever the account that runs Belay can.";
        return SelfProtection{folder.root(), workspace}.checkCommand(*command);
    }
    card.description += QString(" It is confined to a container of %1, with no network.").arg(settings.containerImage);
    const Result<QString> engine = findContainerEngine(environment);
    return engine ? Result<>(Done{}) : engine.error();
}

/// Those of the language server, if one is on and understands the file.
QStringList remarksOn(const RowChange& change, const Folder& folder, const WorkstationSettings& settings,
                      const QProcessEnvironment& environment, const std::stop_token& cancellation)
{
    const std::optional<LanguageServer>& server = settings.languageServer;
    const QString path = filePathOf(change);
    if (!server || change.after.is_null() || !server->extensions.contains(QFileInfo(path).suffix().toLower()))
        return {};
    const std::string_view text = fileTextIn(change.after);
    const Result<QStringList> found = diagnose(*server, folder, path, QByteArray(text.data(), std::ssize(text)),
                                               environment, longestDiagnosis, cancellation);
    if (!found)
        return {"The new text was not checked. " + found.error().message};
    return found->isEmpty() ? QStringList{server->command + " finds no problem in the new text."} : *found;
}

Result<Proposal> undoCard(const LiveConfiguration& configuration, const Action& original, const RowChange& written)
{
    const QString tool = toolOf(original);
    const Result<WorkstationSettings> settings = settingsFor(configuration, original.agent, tool);
    const Result<Folder> folder =
        settings ? Folder::open(settings->folder, configuration.workspace(), settings->shownFiles) : settings.error();
    if (!folder)
        return Error{ErrorCode::Conflict, "This cannot be undone. " + folder.error().message};
    if (definitionFrom(*settings, tool) != original.definition)
        return Error{ErrorCode::Conflict, "This cannot be undone: the agent has another folder or server now."};
    const Result<RowChange> change = planUndo(*folder, written);
    if (!change)
        return change.error();

    Proposal card = undoOf(original);
    card.definition = original.definition;
    card.guarantee = original.guarantee;
    card.summary = summarizeFileChange(*change);
    card.preview.changes = {*change};
    return card;
}

Execution executionOf(const ShellResult& result, Milliseconds limit)
{
    if (result.ending != ShellResult::Ending::Exited) {
        QString reason = result.ending == ShellResult::Ending::Cancelled
            ? QString("The command was broken off.")
            : "The command was ended at its limit of " + secondsOf(limit) + '.';
        if (!result.strayContainer.isEmpty())
            reason += QString(" The container %1 may still be running.").arg(result.strayContainer);
        return execution::Unavailable{reason, true, result.output};
    }
    const bool failed = result.exit.status != 0;
    return execution::Answered{"The command " + result.exit.text() + ".\n" + result.output, "it " + result.exit.text(),
                               failed};
}

} // namespace

QString workstationDefinition(const LiveConfiguration& configuration, const QString& agent, const QString& tool)
{
    const Result<WorkstationSettings> settings = settingsFor(configuration, agent, tool);
    return settings ? definitionFrom(*settings, tool) : QString();
}

WorkstationTools::WorkstationTools(const LiveConfiguration& configuration, const QProcessEnvironment& environment)
    : m_configuration(configuration), m_environment(environment)
{
    m_preparations.setObjectName("files");
    m_preparations.setMaxThreadCount(4);
    m_commands.setObjectName("commands");
    m_commands.setMaxThreadCount(16);
    // One at a time, so that two approvals for one file cannot both find it unchanged.
    m_writes.setObjectName("writes");
    m_writes.setMaxThreadCount(1);
}

WorkstationTools::~WorkstationTools()
{
    WorkstationTools::finish();
}

bool WorkstationTools::owns(const QString& tool) const
{
    return std::ranges::find(workstationTools(), tool, &ToolSpec::name) != workstationTools().end();
}

void WorkstationTools::offer(const QString& /*agent*/, const QStringList& granted,
                             std::function<void(std::vector<ToolSpec>)> done)
{
    std::vector<ToolSpec> tools;
    std::ranges::copy_if(workstationTools(), std::back_inserter(tools),
                         [&granted](const ToolSpec& tool) { return granted.contains(tool.name); });
    done(std::move(tools));
}

void WorkstationTools::prepare(const QString& agent, const QString& tool, const Json& arguments,
                               Callback<Prepared> done)
{
    m_preparations.start([this, agent, tool, arguments, done = std::move(done)] {
        Result<Prepared> prepared = guarded("a tool call", [&] { return prepareHere(agent, tool, arguments); });
        // A card whose diagnosis was cut short is made again after the restart.
        if (!m_finishing.stop_requested())
            done(std::move(prepared));
    });
}

Result<OutsideTools::Prepared> WorkstationTools::prepareHere(const QString& agent, const QString& tool,
                                                             const Json& arguments) const
{
    const Result<WorkstationSettings> settings = settingsFor(m_configuration, agent, tool);
    const Result<Folder> folder =
        settings ? Folder::open(settings->folder, m_configuration.workspace(), settings->shownFiles) : settings.error();
    if (!folder)
        return folder.error();
    if (onlyReadsFiles(tool)) {
        const Result<ToolOutput> output = runFileRead(*folder, settings->windowLines, tool, arguments);
        return output ? Result(Prepared(*output)) : output.error();
    }

    Proposal card{.action = tool,
                  .source = workstationSource,
                  .params = arguments,
                  .definition = definitionFrom(*settings, tool),
                  .guarantee = Guarantee::AtMostOnce,
                  .kind = ActionKind::File};
    card.params.erase("reason");
    if (tool == runShellTool) {
        const Result<> described =
            describeCommand(card, *folder, *settings, m_configuration.workspace(), m_environment);
        return described ? Result(Prepared(card)) : described.error();
    }
    const Result<RowChange> change = planFileChange(*folder, tool, arguments);
    if (!change)
        return change.error();
    // So that rules judge the real file, however the call spelled it.
    card.params["path"] = filePathOf(*change);
    card.description = QString("In %1.").arg(folder->root());
    card.summary = summarizeFileChange(*change);
    card.preview.changes = {*change};
    card.reversible = true;
    card.remarks = remarksOn(*change, *folder, *settings, m_environment, m_finishing.get_token());
    return Prepared(std::move(card));
}

void WorkstationTools::prepareUndo(const Action& original, const RowChanges& written, const Callback<Proposal>& done)
{
    m_preparations.start([this, original, written, done] {
        done(guarded("an undo", [&] { return undoCard(m_configuration, original, written.at(0)); }));
    });
}

void WorkstationTools::execute(const Action& action, const RowChanges& approved, Progress /*progress*/,
                               std::function<void(Execution)> done)
{
    const std::scoped_lock lock(m_mutex);
    const std::stop_token cancellation = m_running[action.id].get_token();
    QThreadPool& pool = action.kind == ActionKind::Shell ? m_commands : m_writes;
    pool.start([this, action, approved, cancellation, done = std::move(done)] {
        Result<Execution> outcome =
            guarded("an execution", [&] { return Result<Execution>(executeHere(action, approved, cancellation)); });
        {
            const std::scoped_lock ended(m_mutex);
            m_running.erase(action.id);
        }
        done(outcome ? *std::move(outcome) : Execution(execution::Unavailable{outcome.error().message, true}));
    });
}

Execution WorkstationTools::executeHere(const Action& action, const RowChanges& approved,
                                        const std::stop_token& cancellation) const
{
    const Result<WorkstationSettings> settings = settingsFor(m_configuration, action.agent, toolOf(action));
    const Result<Folder> folder =
        settings ? Folder::open(settings->folder, m_configuration.workspace(), settings->shownFiles) : settings.error();
    if (!folder)
        return execution::Failed{folder.error().message};
    if (definitionFrom(*settings, toolOf(action)) != action.definition)
        return execution::Stale{"The agent's folder, container or server was changed after this was proposed."};
    if (action.kind == ActionKind::File) {
        return approved.size() == 1 ? applyFileChange(*folder, approved.front())
                                    : execution::Failed{"The store no longer holds the change that was approved."};
    }
    const Result<ShellResult> result =
        runShell(stringIn(member(action.params, "command")), *folder, *settings, m_environment, cancellation);
    if (result)
        return executionOf(*result, settings->shellTime);
    // One that never began keeps its approval across a restart.
    if (cancellation.stop_requested())
        return execution::Unavailable{result.error().message};
    return execution::Failed{result.error().message};
}

void WorkstationTools::cancel(const ActionId& id)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto running = m_running.find(id); running != m_running.end())
        running->second.request_stop();
}

void WorkstationTools::finish()
{
    m_finishing.request_stop();
    m_preparations.clear();
    {
        const std::scoped_lock lock(m_mutex);
        for (auto& [id, source] : m_running)
            source.request_stop();
    }
    for (QThreadPool* pool : {&m_preparations, &m_commands, &m_writes})
        pool->waitForDone();
}

} // namespace belay
