#include "app/agents/registry/registry.h"

#include "app/agents/registry/agent_file.h"
#include "app/agents/registry/profile.h"
#include "app/config/config_file.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/catalog/usable_tools.h"
#include "models/base/files.h"
#include "models/base/name_lookup.h"
#include "models/base/names.h"

#include <QDir>

#include <mutex>
#include <set>

namespace belay {

/// An agent as it was found, before it has a model.
struct AgentDefinition
{
    AgentKind kind;
    Result<AgentFile> file;
    QByteArray text;
};

namespace {

/// Any name gives a default agent, so callers could otherwise grow the cache without end.
constexpr std::size_t mostCachedAgents = 4'096;

/// All of a configuration that a profile depends on. A caller may still hold an older version after a reset.
QStringList settingsOf(const Config& config)
{
    QStringList settings{config.fastModel, config.complexModel};
    for (const ProviderConfig& provider : config.providers)
        settings << provider.name;
    for (const mcp::client::ServerSpec& server : config.toolServers)
        settings << server.name + "__*";
    return settings + usableTools(namesOf(builtInTools()), config);
}

AgentInfo withOrigin(AgentInfo info, const AgentDefinition& definition)
{
    info.kind = definition.kind;
    info.text = QString::fromUtf8(definition.text);
    return info;
}

/// A broken link counts: taking it for no file would give a restricted agent every tool.
bool isPresent(const QString& path)
{
    const QFileInfo file(path);
    return file.exists() || file.isSymLink();
}

/// Times and sizes would miss an edit that follows another within one tick of the file system's clock.
bool stillHolds(const QString& path, const QByteArray& text)
{
    const Result<QByteArray> present = readConfigFile(path);
    return present && *present == text;
}

Result<> checkAgentText(const QString& name, const QByteArray& text)
{
    if (text.size() > maxInputBytes)
        return Error{ErrorCode::LimitExceeded, "The agent's file is larger than the limit of 4 MiB."};
    return checkAgentName(name);
}

} // namespace

struct Registry::Private
{
    struct CachedAgent
    {
        AgentDefinition definition;
        QStringList settings;
        std::shared_ptr<const AgentProfile> profile;
    };

    QString folderPath;
    QProcessEnvironment environment;
    std::mutex mutex;
    std::map<QString, AgentBuilder> registered;
    /// By the name, and the model and mode that a session has asked for.
    std::map<std::tuple<QString, QString, std::optional<LlmMode>>, CachedAgent> cache;

    [[nodiscard]] QString pathOf(const QString& name) const { return folderPath + '/' + name + ".json"; }

    [[nodiscard]] AgentDefinition find(const Config& config, const QString& name) const
    {
        if (const auto found = registered.find(name); found != registered.end())
            return {AgentKind::Registered, AgentFile{found->second}};
        const QString path = pathOf(name);
        if (!isPresent(path))
            return {AgentKind::Default, AgentFile{AgentBuilder(name)}};
        const Result<QByteArray> text = readConfigFile(path);
        if (!text)
            return {AgentKind::File, text.error()};
        return {AgentKind::File, readAgentFile(config, name, path, *text), *text};
    }

    [[nodiscard]] bool isCurrent(const QString& name, const AgentDefinition& definition) const
    {
        if (definition.kind != AgentKind::File)
            return definition.kind == AgentKind::Registered || !isPresent(pathOf(name));
        const AgentFile& file = *definition.file;
        return stillHolds(pathOf(name), definition.text)
            && (file.handlerPath.isEmpty() || stillHolds(file.handlerPath, file.handlerText));
    }

    [[nodiscard]] Result<AgentProfile> build(const Config& config, const AgentDefinition& definition,
                                             const QString& requestedModel = {}, std::optional<LlmMode> mode = {}) const
    {
        if (!definition.file)
            return definition.file.error();
        Result<AgentProfile> profile = definition.file->builder.build(config, environment, requestedModel, mode);
        if (profile)
            profile->info = withOrigin(profile->info, definition);
        return profile;
    }

    [[nodiscard]] AgentInfo describe(const Config& config, const QString& name, const AgentDefinition& definition) const
    {
        const Result<AgentProfile> profile = build(config, definition);
        if (profile)
            return profile->info;
        AgentInfo info = definition.file ? definition.file->builder.outline() : AgentInfo{.name = name};
        info.problem = profile.error().message;
        return withOrigin(info, definition);
    }
};

Registry::Registry(QString workspace, QProcessEnvironment environment) : m_private(std::make_unique<Private>())
{
    m_private->folderPath = QDir::cleanPath(QDir(std::move(workspace).append("/agents")).absolutePath());
    m_private->environment = std::move(environment);
}

Registry::~Registry() = default;

Result<> Registry::add(const AgentBuilder& agent)
{
    if (const Result<> named = checkAgentName(agent.name()); !named)
        return named.error();
    const std::scoped_lock lock(m_private->mutex);
    m_private->registered.insert_or_assign(agent.name(), agent);
    m_private->cache.clear();
    return Done{};
}

Result<std::shared_ptr<const AgentProfile>> Registry::get(const Config& config, const QString& name,
                                                          const QString& requestedModel, std::optional<LlmMode> mode)
{
    const QString agent = name.isEmpty() ? defaultAgent : name;
    if (const Result<> named = checkAgentName(agent); !named)
        return named.error();
    const std::tuple key(agent, requestedModel, mode);
    const QStringList settings = settingsOf(config);

    const std::scoped_lock lock(m_private->mutex);
    auto& cache = m_private->cache;
    if (const auto cached = cache.find(key); cached != cache.end()) {
        if (cached->second.settings == settings && m_private->isCurrent(agent, cached->second.definition))
            return cached->second.profile;
    }
    const AgentDefinition definition = m_private->find(config, agent);
    Result<AgentProfile> built = m_private->build(config, definition, requestedModel, mode);
    if (!built)
        return built.error();
    auto profile = std::make_shared<const AgentProfile>(*std::move(built));
    if (cache.size() >= mostCachedAgents)
        cache.clear();
    cache.insert_or_assign(key, Private::CachedAgent{definition, settings, profile});
    return profile;
}

Result<AgentInfo> Registry::describe(const Config& config, const QString& name)
{
    const QString agent = name.isEmpty() ? defaultAgent : name;
    if (const Result<> named = checkAgentName(agent); !named)
        return named.error();
    const std::scoped_lock lock(m_private->mutex);
    return m_private->describe(config, agent, m_private->find(config, agent));
}

std::vector<AgentInfo> Registry::list(const Config& config)
{
    const std::scoped_lock lock(m_private->mutex);
    std::set<QString> names{defaultAgent};
    for (const auto& [name, builder] : m_private->registered)
        names.insert(name);
    for (const QFileInfo& file :
         QDir(m_private->folderPath).entryInfoList({"*.json"}, QDir::Files | QDir::System | QDir::CaseSensitive))
        names.insert(file.completeBaseName());

    std::vector<AgentInfo> agents;
    std::set<QString> handlers;
    for (const QString& name : names) {
        const AgentDefinition definition = m_private->find(config, name);
        if (definition.file)
            handlers.insert(definition.file->handlerPath);
        agents.insert(name == defaultAgent ? agents.begin() : agents.end(),
                      m_private->describe(config, name, definition));
    }
    // A handler's file may lie among the agents that share it.
    std::erase_if(agents, [&](const AgentInfo& agent) { return handlers.contains(m_private->pathOf(agent.name)); });
    return agents;
}

Result<AgentInfo> Registry::preview(const Config& config, const QString& name, const QString& text) const
{
    const QByteArray bytes = text.toUtf8();
    if (const Result<> valid = checkAgentText(name, bytes); !valid)
        return valid.error();
    const AgentDefinition definition{AgentKind::File, readAgentFile(config, name, m_private->pathOf(name), bytes),
                                     bytes};
    if (!definition.file)
        return Error{ErrorCode::Invalid, definition.file.error().message};
    const std::scoped_lock lock(m_private->mutex);
    return m_private->describe(config, name, definition);
}

Result<> Registry::save(const QString& name, const QString& text)
{
    const QByteArray bytes = text.toUtf8();
    if (const Result<> valid = checkAgentText(name, bytes); !valid)
        return valid.error();
    const std::scoped_lock lock(m_private->mutex);
    QDir().mkdir(m_private->folderPath);
    if (const Result<> written = replaceFile(m_private->pathOf(name), bytes); !written)
        return written.error();
    m_private->registered.erase(name);
    m_private->cache.clear();
    return Done{};
}

Result<> Registry::erase(const QString& name)
{
    if (const Result<> named = checkAgentName(name); !named)
        return named.error();
    const std::scoped_lock lock(m_private->mutex);
    if (QFile file(m_private->pathOf(name)); isPresent(file.fileName()) && !file.remove())
        return Error{ErrorCode::Storage, QString("Cannot delete %1: %2.").arg(file.fileName(), file.errorString())};
    m_private->registered.erase(name);
    m_private->cache.clear();
    return Done{};
}

std::function<void()> Registry::keep(const QString& name)
{
    const QString path = m_private->pathOf(name);
    if (!isPresent(path))
        return [path] { QFile::remove(path); };
    return keepConfigFile(path);
}

void Registry::reset()
{
    const std::scoped_lock lock(m_private->mutex);
    m_private->cache.clear();
}

} // namespace belay
