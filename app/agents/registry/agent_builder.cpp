#include "app/agents/registry/agent_builder.h"

#include "app/agents/registry/profile.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/catalog/usable_tools.h"
#include "app/tools/workstation/tool_specs.h"
#include "models/base/name_lookup.h"
#include "models/base/names.h"
#include "models/base/text.h"

namespace belay {
namespace {

QString reasonFor(const ModelChoice& choice, const Persona& persona)
{
    QString reason = choice.origin;
    if (persona.prefersComplex && reason.contains("complex", Qt::CaseInsensitive))
        reason += ", since its persona prefers the complex model";
    else if (persona.prefersComplex && reason.contains("fast", Qt::CaseInsensitive))
        reason += ", since no complex model is set";
    return reason;
}

/// Whether the server has the tool is known only once it runs.
Result<> checkServerOf(const QString& tool, const Config& config)
{
    const QString server = tool.section("__", 0, 0);
    const auto isNamed = [&server](const mcp::client::ServerSpec& spec) { return matchesPattern(server, spec.name); };
    if (server == "*" || std::ranges::any_of(config.toolServers, isNamed))
        return Done{};
    return Error{ErrorCode::Configuration,
                 QString(R"(The tool "%1" needs a server "%2" under mcpServers in belay.json.)")
                     .arg(revealInvisible(shortened(tool, 80)), revealInvisible(shortened(server, 80)))};
}

} // namespace

Result<> checkAgentTool(const QString& name, const Config& config)
{
    if (name.contains("__"))
        return checkServerOf(name, config);
    const QStringList known = namesOf(builtInTools()) + fileToolNames() + QStringList{filesystemTools};
    if (known.contains(name))
        return Done{};
    if (name == runShellTool)
        return Error{ErrorCode::Configuration, "An agent gets the shell only through \"with_dangerous_shell\": true."};
    if (QStringList{"approve_action", "reject_action", "execute_action"}.contains(name)) {
        return Error{ErrorCode::Configuration,
                     QString("No agent can have the tool \"%1\": only a person decides an action.").arg(name)};
    }
    return Error{
        ErrorCode::Configuration,
        QString("Belay has no tool \"%1\". %2").arg(revealInvisible(shortened(name, 80)), suggestion(name, known))};
}

AgentBuilder::AgentBuilder(QString name) : m_name(std::move(name)) { }

AgentBuilder& AgentBuilder::fastModel(QString reference)
{
    m_fastModel = std::move(reference);
    return *this;
}

AgentBuilder& AgentBuilder::complexModel(QString reference)
{
    m_complexModel = std::move(reference);
    return *this;
}

AgentBuilder& AgentBuilder::tools(const QStringList& names)
{
    m_tools << names;
    return *this;
}

AgentBuilder& AgentBuilder::baseTools(bool wanted)
{
    m_baseTools = wanted;
    return *this;
}

AgentBuilder& AgentBuilder::persona(const QString& text)
{
    return persona(personaOf(text));
}

AgentBuilder& AgentBuilder::persona(Persona persona)
{
    m_persona = std::move(persona);
    return *this;
}

AgentBuilder& AgentBuilder::systemMessage(QString text)
{
    m_systemMessage = std::move(text);
    return *this;
}

AgentBuilder& AgentBuilder::policy(CallPolicy policy)
{
    m_policy = std::move(policy);
    return *this;
}

AgentBuilder& AgentBuilder::dangerousShell(bool wanted)
{
    m_dangerousShell = wanted;
    return *this;
}

AgentBuilder& AgentBuilder::workstation(WorkstationSettings settings)
{
    m_workstation = std::move(settings);
    return *this;
}

AgentInfo AgentBuilder::outline() const
{
    AgentInfo info{.name = m_name, .persona = m_persona.text, .systemMessage = m_systemMessage};
    for (const QString& tool : namesOf(builtInTools())) {
        if (m_baseTools || m_tools.contains(tool))
            info.tools << tool;
    }
    for (const QString& tool : fileToolNames()) {
        if (m_tools.contains(filesystemTools) || m_tools.contains(tool))
            info.tools << tool;
    }
    if (m_dangerousShell)
        info.tools << runShellTool;
    return info;
}

Result<AgentProfile> AgentBuilder::build(const Config& config, const QProcessEnvironment& environment,
                                         const QString& requestedModel, std::optional<LlmMode> mode) const
{
    if (const Result<> valid = check(config); !valid)
        return valid.error();
    const Result<ModelChoice> model = chooseModel(config, environment, m_name, requestedModel, mode,
                                                  {m_fastModel, m_complexModel, m_persona.prefersComplex});
    if (!model)
        return model.error();

    AgentInfo info = outline();
    if (m_baseTools) {
        for (const mcp::client::ServerSpec& server : config.toolServers)
            info.tools << server.name + "__*";
    } else {
        info.tools << m_tools.filter("__");
    }
    info.model = model->reference;
    info.modelReason = reasonFor(*model, m_persona);
    info.offline = model->offline;
    AgentInfo asOffered = info;
    asOffered.tools = usableTools(info.tools, config);
    return AgentProfile{info, systemPrompt(asOffered), m_policy, m_workstation};
}

Result<> AgentBuilder::check(const Config& config) const
{
    if (const Result<> named = checkAgentName(m_name); !named)
        return named.error();
    for (const QString& tool : m_tools) {
        if (const Result<> allowed = checkAgentTool(tool, config); !allowed)
            return allowed.error();
    }
    for (const QString& model : m_policy.fallbackModels) {
        if (const auto provider = providerOf(config, model); !provider)
            return provider.error();
    }
    if (m_policy.requestsPerMinute && !(*m_policy.requestsPerMinute > 0))
        return Error{ErrorCode::Configuration, "A rate limit must be more than 0 requests a minute."};
    return Done{};
}

} // namespace belay
