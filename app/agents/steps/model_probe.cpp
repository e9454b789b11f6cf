#include "app/agents/steps/model_probe.h"

#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/catalog/usable_tools.h"
#include "app/tools/workstation/tool_specs.h"

#include <QTimer>

namespace belay {

ModelProbe::ModelProbe(const QString& workspace, const QProcessEnvironment& environment, QObject* parent)
    : QObject(parent), m_configuration(workspace, environment), m_foreign(m_configuration, [] {}), m_client(environment)
{
    m_configuration.refresh();
}

ModelProbe::~ModelProbe()
{
    // Each of them hands its result to the next.
    m_foreign.finish();
    m_sourceThread.waitForDone();
}

void ModelProbe::ask(const ProviderConfig& provider, const QString& model, const QStringList& agents,
                     const Callback<Outcome>& done)
{
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    if (!toolkit)
        return send(provider, model, builtInTools(), done);
    QStringList granted;
    for (const QString& agent : agents) {
        if (const Result<AgentSetup> setup = m_configuration.agent(agent, {}, LlmMode::Mock))
            granted << setup->tools;
    }

    const auto gather = [=, this](const std::vector<ToolSpec>& foreign) {
        QList<ToolSpec> tools = builtInToolsFor(granted, toolkit->config);
        if (granted.contains(proposeActionTool))
            tools << actionTools(toolkit->catalog);
        std::ranges::copy(foreign, std::back_inserter(tools));
        std::ranges::copy_if(workstationTools(), std::back_inserter(tools),
                             [&granted](const ToolSpec& tool) { return granted.contains(tool.name); });
        QMetaObject::invokeMethod(
            this, [=, this] { send(provider, model, tools, done); }, Qt::QueuedConnection);
    };
    m_foreign.offer({}, granted, [this, gather](const std::vector<ToolSpec>& foreign) {
        m_sourceThread.start([gather, foreign] { gather(foreign); });
    });
}

void ModelProbe::send(const ProviderConfig& provider, const QString& model, const QList<ToolSpec>& tools,
                      const Callback<Outcome>& done)
{
    m_call.reset(m_client.probe(provider, model, tools));
    const auto warnings = std::make_shared<QStringList>();
    connect(m_call.get(), &ModelCall::retrying, this, [warnings](const QString& notice) { *warnings << notice; });
    connect(m_call.get(), &ModelCall::finished, this, [=, this](const Result<ModelReply>& reply) {
        if (reply)
            *warnings << reply->notice;
        const Result<Outcome> outcome =
            reply ? Result(Outcome{tools.size(), warnings->join(' ').trimmed()}) : reply.error();
        // The next question deletes this call.
        QTimer::singleShot(0, this, [done, outcome] { done(outcome); });
    });
}

} // namespace belay
