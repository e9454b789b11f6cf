#include "app/agents/live_configuration.h"

#include "app/agents/profile.h"
#include "app/tools/tools.h"

#include <QFileInfo>

namespace belay {

LiveConfiguration::LiveConfiguration(QString workspace, QProcessEnvironment environment)
    : m_workspace(std::move(workspace)), m_environment(std::move(environment))
{ }

std::shared_ptr<const Toolkit> LiveConfiguration::toolkit() const
{
    const std::scoped_lock lock(m_mutex);
    return m_toolkit;
}

bool LiveConfiguration::refresh()
{
    const QFileInfo file(configPath(m_workspace));
    const std::pair timeAndSize(file.lastModified(), file.size());
    if (std::exchange(m_timeAndSize, timeAndSize) == timeAndSize)
        return false;

    Result<Toolkit> loaded = load();
    if (!loaded) {
        m_problem = loaded.error();
        return false;
    }
    m_problem.reset();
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
    if (const auto model = chooseModel(current->config, m_environment, defaultAgent)) {
        info.model = model->reference;
        info.offline = model->offline;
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
    AgentSetup setup{.name = name.isEmpty() ? defaultAgent : name};
    const auto model = chooseModel(toolkit()->config, m_environment, setup.name, requestedModel, mode);
    if (!model)
        return model.error();
    setup.model = model->reference;
    setup.offline = model->offline;
    for (const ToolSpec& tool : builtInTools())
        setup.tools << tool.name;
    return setup;
}

QString LiveConfiguration::definitionOf(const Action& action) const
{
    return toolkit()->catalog.definitionOf(action.action, action.source);
}

Result<Toolkit> LiveConfiguration::load() const
{
    Result<Config> config = loadConfig(m_workspace, m_environment);
    if (!config)
        return config.error();
    Result<Catalog> catalog = Catalog::open(config->sources, config->actions, config->limits);
    if (!catalog)
        return catalog.error();
    return Toolkit{*std::move(config), *std::move(catalog)};
}

} // namespace belay
