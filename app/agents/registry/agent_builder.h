#pragma once

#include "app/agents/registry/persona.h"
#include "app/agents/registry/registry.h"

namespace belay {

/// Refuses a tool that does not exist or that no model may have.
Result<> checkAgentTool(const QString& name, const Config& config);

/// An agent's definition, as in `AgentBuilder("reader").persona("analyst").baseTools(false).tools({"run_sql"})`.
/// Nothing is checked until it is built.
class AgentBuilder
{
public:
    explicit AgentBuilder(QString name);

    AgentBuilder& fastModel(QString reference);
    AgentBuilder& complexModel(QString reference);
    /// Adds tools by name.
    AgentBuilder& tools(const QStringList& names);
    /// Whether it also has every built-in tool, as it does at first.
    AgentBuilder& baseTools(bool wanted);
    /// A built-in persona's name, or a description.
    AgentBuilder& persona(const QString& text);
    AgentBuilder& persona(Persona persona);
    AgentBuilder& systemMessage(QString text);
    AgentBuilder& policy(CallPolicy policy);
    AgentBuilder& dangerousShell(bool wanted);
    AgentBuilder& workstation(WorkstationSettings settings);

    [[nodiscard]] const QString& name() const { return m_name; }

    /// All that is known of it without choosing a model.
    [[nodiscard]] AgentInfo outline() const;
    [[nodiscard]] Result<AgentProfile> build(const Config& config, const QProcessEnvironment& environment,
                                             const QString& requestedModel = {},
                                             std::optional<LlmMode> mode = {}) const;

private:
    [[nodiscard]] Result<> check(const Config& config) const;

    QString m_name;
    QString m_fastModel;
    QString m_complexModel;
    QStringList m_tools;
    bool m_baseTools = true;
    Persona m_persona;
    QString m_systemMessage;
    CallPolicy m_policy;
    bool m_dangerousShell = false;
    WorkstationSettings m_workstation;
};

} // namespace belay
