#include "app/agents/steps/live_configuration.h"

#include "app/agents/steps/foreign_calls.h"
#include "app/agents/steps/workstation_tools.h"
#include "app/config/config_automations.h"
#include "app/config/json_edit.h"
#include "app/config/kept_secrets.h"
#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"
#include "app/platform/process/database_files.h"
#include "app/sources/driver.h"
#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/workspace/rule_targets.h"
#include "app/tools/workspace/settings.h"
#include "app/tools/workspace/workspace.h"

namespace belay {

LiveConfiguration::LiveConfiguration(QString workspace, const QProcessEnvironment& environment)
    : m_workspace(std::move(workspace)),
      m_file(configPath(m_workspace).toStdString()),
      m_environment(environment),
      m_registry(std::make_unique<Registry>(m_workspace, m_environment))
{ }

std::shared_ptr<const Toolkit> LiveConfiguration::toolkit() const
{
    const std::scoped_lock lock(m_mutex);
    return m_toolkit;
}

bool LiveConfiguration::refresh()
{
    std::error_code missing;
    const std::pair timeAndSize(last_write_time(m_file, missing), file_size(m_file, missing));
    if (std::exchange(m_timeAndSize, timeAndSize) == timeAndSize)
        return false;

    Result<Toolkit> loaded = guarded("reading belay.json", [this] { return load(); });
    if (!loaded) {
        // The message may quote the file, which may hold a secret.
        if (toolkit())
            qCWarning(lcConfig) << "belay.json has a fault. \"belay check\" shows it.";
        m_problem = loaded.error();
        return false;
    }
    if (toolkit())
        qCInfo(lcConfig) << "belay.json was read again.";
    m_problem.reset();
    m_registry->reset();
    const std::scoped_lock lock(m_mutex);
    m_toolkit = std::make_shared<const Toolkit>(*std::move(loaded));
    return true;
}

WorkspaceInfo LiveConfiguration::describe() const
{
    const auto current = toolkit();
    WorkspaceInfo info{.name = current->config.name, .examplePrompts = current->config.examplePrompts};
    for (const SourceConfig& source : current->config.sources)
        info.sources << source.name;
    if (const auto main = m_registry->get(current->config, {})) {
        info.model = (*main)->info.model;
        info.offline = (*main)->info.offline;
    }
    return info;
}

Limits LiveConfiguration::limits() const
{
    return toolkit()->config.limits;
}

Result<AgentSetup> LiveConfiguration::agent(const QString& name, const QString& requestedModel,
                                            std::optional<LlmMode> mode) const
{
    const auto profile = m_registry->get(toolkit()->config, name, requestedModel, mode);
    if (!profile)
        return profile.error();
    const AgentInfo& info = (*profile)->info;
    return AgentSetup{info.name, info.model, info.offline, info.tools};
}

std::vector<AgentInfo> LiveConfiguration::agents()
{
    return m_registry->list(toolkit()->config);
}

Result<AgentInfo> LiveConfiguration::describeAgent(const QString& name)
{
    return m_registry->describe(toolkit()->config, name);
}

Result<AgentInfo> LiveConfiguration::previewAgent(const QString& name, const QString& text) const
{
    return m_registry->preview(toolkit()->config, name, text);
}

Result<> LiveConfiguration::apply(const SaveAgent& command)
{
    return m_registry->save(command.agent, command.text);
}

Result<> LiveConfiguration::apply(const DeleteAgent& command)
{
    return m_registry->erase(command.agent);
}

Result<> LiveConfiguration::apply(const SaveAutomation& command)
{
    if (m_problem)
        return *m_problem;
    const Result<AutomationPlan> plan =
        planAutomation(command.automation, command.definition, toolkit()->config, {.isService = isService});
    return plan ? changeSettings(m_workspace, {{{"automations", command.automation}, command.definition}})
                : plan.error();
}

Result<> LiveConfiguration::apply(const DeleteAutomation& command)
{
    return removeSetting(m_workspace, {"automations", command.automation});
}

Result<> LiveConfiguration::apply(const ChangeSettings& command, const Actor& actor)
{
    const Result<EditedSettings> edited = withEdits(m_workspace, m_environment, command.edits, actor);
    if (!edited)
        return edited.error();
    const Json kept = keptSecrets(m_workspace);
    for (const auto& secret : edited->secrets.items()) {
        if (m_hasStandbys && member(kept, secret.key().c_str()) != secret.value()) {
            return Error{ErrorCode::Refused,
                         "A secret that is typed here would reach only one of the servers, since the store holds "
                         "none. Set a variable on each, and name it in each belay.json as ${NAME}."};
        }
    }
    return saveSettings(m_workspace, *edited);
}

Result<> LiveConfiguration::ignoreAlways(const QString& source, const QStringList& columns)
{
    return extendList(m_workspace, {"sources", source, "ignore"}, columns);
}

Budget LiveConfiguration::budget() const
{
    return toolkit()->config.budget;
}

Result<Rule> LiveConfiguration::fitted(const Rule& rule) const
{
    return fitRule(rule, toolkit()->config);
}

QString LiveConfiguration::impliedSource(const QString& tool) const
{
    const auto current = toolkit();
    const auto spec = std::ranges::find(builtInTools(), tool, &ToolSpec::name);
    const bool takesSource = spec != builtInTools().end() && member(spec->inputSchema, "properties").contains("source");
    return takesSource && current->config.sources.size() == 1 ? current->config.sources.front().name : QString();
}

std::optional<Proposal> LiveConfiguration::outline(const Json& arguments) const
{
    return outlineCall(toolkit()->catalog, arguments);
}

ToolCall LiveConfiguration::speltOut(const ToolCall& call) const
{
    return withActionToolSpeltOut(toolkit()->catalog, call);
}

std::optional<Price> LiveConfiguration::priceOf(const QString& model) const
{
    const auto current = toolkit();
    const auto found = current->config.prices.find(model);
    return found == current->config.prices.end() ? std::nullopt : std::optional(found->second);
}

QString LiveConfiguration::definitionOf(const Action& action) const
{
    switch (action.kind) {
    case ActionKind::Rows:
        return toolkit()->catalog.definitionOf(action);
    case ActionKind::Call:
        return foreign::currentDefinition(toolkit()->config.toolServers, action);
    case ActionKind::Shell:
    case ActionKind::File:
        return workstationDefinition(*this, action.agent, toolOf(action));
    case ActionKind::Delegated:
        break;
    }
    return {};
}

Result<Toolkit> LiveConfiguration::load() const
{
    Result<Config> config = loadConfig(m_workspace, m_environment);
    if (!config)
        return config.error();
    if (const auto running = toolkit(); running && running->config.store != config->store) {
        return Error{ErrorCode::Configuration,
                     R"("store" in belay.json has changed, which takes a restart. To take the store along, put it )"
                     R"(back, stop Belay and run "belay store move URL".)"};
    }
    for (const SourceConfig& source : config->sources) {
        if (const QString file = driverFor(source.url).localFile(source.url); !file.isEmpty())
            noteDatabase(file);
    }
    Result<Catalog> catalog = Catalog::open(config->sources, config->actions, config->limits);
    if (!catalog)
        return catalog.error();
    return Toolkit{*std::move(config), *std::move(catalog)};
}

} // namespace belay
