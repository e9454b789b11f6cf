#pragma once

#include "app/config/config.h"
#include "app/tools/workstation/settings.h"
#include "models/protocol/commands.h"
#include "models/records/agent_info.h"

#include <memory>

namespace belay {

class AgentBuilder;

/// How an agent's model calls are made: `handler_path_or_dict` in its file.
struct CallPolicy
{
    std::optional<double> requestsPerMinute;
    QStringList fallbackModels; ///< Tried in order when the model before has failed for good.
};

/// An agent that is ready to run. It never changes once built.
struct AgentProfile
{
    AgentInfo info;
    QString systemPrompt; ///< Belay's own, with the agent's system message and persona.
    CallPolicy policy;
    WorkstationSettings workstation;
};

/// Finds a workspace's agents by name and builds them on first use. Any thread may use it, and no call reaches a
/// model or a database.
class Registry
{
public:
    Registry(QString workspace, QProcessEnvironment environment);
    ~Registry();

    /// Registers an agent for the life of the process. It hides a file of the same name, until one is saved.
    Result<> add(const AgentBuilder& agent);

    /// An empty name means the default agent. With a `requestedModel` or a `mode`, it is built for that run alone.
    Result<std::shared_ptr<const AgentProfile>> get(const Config& config, const QString& name,
                                                    const QString& requestedModel = {},
                                                    std::optional<LlmMode> mode = {});

    /// For people: an agent that cannot be built is described with its `problem`. Only a bad name is an error.
    Result<AgentInfo> describe(const Config& config, const QString& name);
    std::vector<AgentInfo> list(const Config& config);

    /// What the agent would be with this text as its file. Writes nothing.
    [[nodiscard]] Result<AgentInfo> preview(const Config& config, const QString& name, const QString& text) const;
    Result<> save(const QString& name, const QString& text);
    /// Erases its cached instance, its registration and its file, whichever exist.
    Result<> erase(const QString& name);
    /// Returns what puts the agent's file back as it is now, as far as that can be done.
    std::function<void()> keep(const QString& name);

    /// Drops the cache, as after a change to `belay.json`.
    void reset();

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace belay
