#include "app/programs/cli/invocation.h"

#include "app/agents/registry/profile.h"
#include "app/agents/registry/registry.h"
#include "app/agents/steps/model_probe.h"
#include "app/engine/store/location/location.h"
#include "app/programs/cli/commands/automation_check.h"
#include "app/programs/cli/commands/dashboard_check.h"
#include "app/programs/cli/commands/source_check.h"
#include "app/server/slack/slack_api.h"
#include "app/tools/catalog/catalog.h"
#include "app/tools/mcp/client.h"
#include "app/tools/workspace/rule_targets.h"
#include "app/tools/workspace/workspace.h"
#include "app/tools/workstation/shell.h"
#include "models/base/text.h"

#include <deque>

namespace belay {
namespace {

/// Goes on past a failure, so that one run shows everything that needs mending.
class Checkup : public QObject
{
public:
    Checkup(Invocation& invocation, QString workspace, Config config)
        : QObject(&invocation), m_invocation(invocation), m_workspace(std::move(workspace)), m_config(std::move(config))
    { }

    void start()
    {
        m_report.pass("config", m_config.name, configPath(m_workspace));
        checkStore();
        m_sources = checkSources(m_report, m_config);
        const Result<Catalog> catalog = Catalog::open(m_config.sources, m_config.actions, m_config.limits);
        checkActions(catalog);
        chooseModels();
        checkAgents();
        if (catalog) {
            checkAutomations(*catalog);
            checkDashboards(*catalog);
        }
        reachNextModel();
    }

private:
    void checkStore()
    {
        Result<std::unique_ptr<History>> history = readStore({m_workspace + "/.belay", m_config.store});
        if (!history)
            return m_report.fail("store", "PostgreSQL", history.error().message, ExitStatus::Failed);
        m_history = *std::move(history);
        if (!m_config.store.isEmpty())
            m_report.pass("store", "PostgreSQL",
                          m_history ? "answers" : "answers; the first start will make its tables");
    }

    void checkActions(const Result<Catalog>& catalog)
    {
        if (!catalog)
            return m_report.fail("config", m_config.name, catalog.error().message, ExitStatus::WrongUsage);
        for (const Catalog::Entry& entry : catalog->sources()) {
            if (!isService(entry.config.url) || !m_sources.usable.contains(entry.config.name))
                continue;
            if (auto offered = catalog->offeredActions(entry))
                m_offerings.actions[entry.config.name] = *std::move(offered);
        }
        for (const ActionDefinition& action : m_config.actions) {
            if (!m_sources.usable.contains(action.source))
                m_report.fail("action", action.name, "It cannot be compiled until its source works.",
                              ExitStatus::Failed);
            else if (const Result<> valid = catalog->validate(action); !valid)
                m_report.fail("action", action.name, valid.error().message, ExitStatus::WrongUsage);
            else
                m_report.pass("action", action.name, "compiles");
        }
    }

    /// The default agent's model, and the others that are named, unless `LLM_MODE` rules them out.
    void chooseModels()
    {
        const QProcessEnvironment& environment = m_invocation.environment();
        QStringList seen;
        for (const QString& named :
             {QString(), m_config.fastModel, m_config.complexModel, environment.value("COMPLEXMODEL")}) {
            Result<ModelChoice> choice = chooseModel(m_config, environment, defaultAgent, named);
            const QString outcome = choice ? choice->reference : choice.error().message;
            if (seen.contains(outcome))
                continue;
            seen << outcome;
            if (!choice)
                m_report.fail("model", named.isEmpty() ? defaultAgent : named, outcome, ExitStatus::WrongUsage);
            else if (choice->offline)
                m_report.pass("model", outcome,
                              QString("the offline model, which follows rules (%1)").arg(choice->origin));
            else
                noteModel(outcome, {});
        }
    }

    [[nodiscard]] Result<> checkWorkstation(const AgentProfile& profile) const
    {
        if (const Result<Folder> folder = Folder::open(profile.workstation.folder, m_workspace); !folder)
            return folder.error();
        if (profile.workstation.containerImage.isEmpty())
            return Done{};
        const Result<QString> engine = findContainerEngine(m_invocation.environment());
        return engine ? Result<>(Done{}) : engine.error();
    }

    void checkAgents()
    {
        Registry registry(m_workspace, m_invocation.environment());
        for (const AgentInfo& agent : registry.list(m_config)) {
            if (agent.kind != AgentKind::File)
                continue;
            const auto profile = registry.get(m_config, agent.name);
            if (!profile) {
                m_report.fail("agent", agent.name, profile.error().message, ExitStatus::WrongUsage);
                continue;
            }
            if (const Result<> ready = checkWorkstation(**profile); !ready) {
                m_report.fail("agent", agent.name, ready.error().message, ExitStatus::WrongUsage);
                continue;
            }
            m_report.pass(
                "agent", agent.name,
                QString("%1; %2 (%3)").arg(counted(agent.tools.size(), "tool"), agent.model, agent.modelReason));
            if (agent.offline)
                continue;
            for (const QString& model : QStringList{agent.model} + (*profile)->policy.fallbackModels)
                noteModel(model, agent.name);
        }
    }

    void noteModel(const QString& model, const QString& agent)
    {
        if (!m_agentsByModel.contains(model))
            m_models.push_back(model);
        m_agentsByModel[model] << agent;
    }

    void checkAutomations(const Catalog& catalog)
    {
        Registry registry(m_workspace, m_invocation.environment());
        for (const auto& [name, plan] : m_config.automations) {
            if (const Result<> sound = checkAutomation(plan, m_config, catalog, registry))
                m_report.pass("automation", name, triggerInWords(plan));
            else
                m_report.fail("automation", name, sound.error().message, ExitStatus::WrongUsage);
        }
    }

    void checkDashboards(const Catalog& catalog)
    {
        if (!m_history || m_sources.usable.size() < std::ssize(m_config.sources))
            return;
        for (const auto& [name, faults] : faultsOfDashboards(*m_history, catalog)) {
            if (faults.isEmpty())
                m_report.pass("dashboard", name, "its queries run");
            else
                m_report.fail("dashboard", name, faults.join('\n'), ExitStatus::Failed);
        }
    }

    void reachNextModel()
    {
        if (m_models.empty()) {
            m_probe.reset();
            return reachSlack();
        }
        const QString model = m_models.front();
        m_models.pop_front();
        m_invocation.console().setProgress("Waiting for " + model);
        if (!m_probe)
            m_probe = std::make_unique<ModelProbe>(m_workspace, m_invocation.environment(), nullptr);
        const auto judgeModel = [this, model](const Result<ModelProbe::Outcome>& outcome) {
            if (outcome)
                m_report.pass("model", model, "answers, given " + counted(outcome->tools, "tool"));
            else
                m_report.fail("model", model, outcome.error().message, ExitStatus::Failed);
            if (outcome && !outcome->warning.isEmpty())
                m_report.advise(model, outcome->warning);
            QMetaObject::invokeMethod(this, &Checkup::reachNextModel, Qt::QueuedConnection);
        };
        m_probe->ask(*providerOf(m_config, model), model, m_agentsByModel.at(model), judgeModel);
    }

    void reachSlack()
    {
        if (!m_config.slack)
            return reachToolServers();
        m_invocation.console().setProgress("Waiting for Slack");
        const auto report = [this](const SlackReply& reply) {
            if (reply.error.isEmpty())
                m_report.pass("slack", m_config.slack->channel, "its tokens work; nothing was posted");
            else
                m_report.fail("slack", m_config.slack->channel, explainSlackError(reply.error), ExitStatus::Failed);
            reachToolServers();
        };
        m_slack.emplace(*m_config.slack)
            .callAsBot("auth.test", Json::object(), this, [this, report](const SlackReply& reply) {
                return reply.error.isEmpty() && m_config.slack->buttons ? m_slack->openConnection(this, report)
                                                                        : report(reply);
            });
    }

    /// All at once, since each may take long to start.
    void reachToolServers()
    {
        m_serversLeft = std::ssize(m_config.toolServers);
        if (m_serversLeft == 0)
            return conclude();
        m_invocation.console().setProgress("Waiting for " + counted(m_serversLeft, "tool server"));
        for (const mcp::client::ServerSpec& spec : m_config.toolServers) {
            auto* server = new mcp::client::Client(spec, this);
            server->whenSettled(this, [this, server] {
                judge(*server);
                server->close();
            });
            connect(server, &mcp::client::Client::closed, this, [this] {
                if (--m_serversLeft == 0)
                    conclude();
            });
        }
    }

    void judge(const mcp::client::Client& server)
    {
        const QString& name = server.spec().name;
        if (!server.readyPeer())
            return m_report.fail("tool server", name, server.problemWithLog(), ExitStatus::Failed);
        QStringList tools;
        std::vector<ToolSpec>& offered = m_offerings.tools[name];
        for (const mcp::client::Tool& tool : server.tools()) {
            tools << tool.name;
            offered.push_back({tool.name, {}, tool.inputSchema()});
        }
        m_report.pass(
            "tool server", name,
            QString("MCP %1, %2%3")
                .arg(server.revision(), counted(tools.size(), "tool"), tools.isEmpty() ? "" : ": " + tools.join(", ")));
    }

    /// Only now is it known what the tool servers and the services offer.
    void checkRules()
    {
        for (const Rule& rule : m_config.rules) {
            const Result<Rule> fitted = fitRule(rule, m_config, m_offerings);
            if (const Result<> known = fitted ? checkTablesOf(rule) : fitted.error(); known)
                m_report.pass("rule", rule.name, describeRule(*fitted));
            else
                m_report.fail("rule", rule.name, known.error().message, ExitStatus::WrongUsage);
        }
    }

    /// A misspelt table would switch off a rule that was meant to stop something.
    [[nodiscard]] Result<> checkTablesOf(const Rule& rule) const
    {
        if (!rule.effect || rule.decision == Verdict::Allow || m_sources.usable.size() < std::ssize(m_config.sources))
            return Done{};
        QStringList named = rule.effect->tables;
        for (const QString& column : rule.effect->columns)
            named << column.section('.', 0, -2);
        for (const QString& name : named) {
            if (std::ranges::none_of(m_sources.tables,
                                     [&name](const QString& table) { return namesTable(name, table); })) {
                return Error{ErrorCode::Invalid,
                             QString("No source has a table \"%1\". %2").arg(name, suggestion(name, m_sources.tables))};
            }
        }
        return Done{};
    }

    void conclude()
    {
        checkRules();
        m_report.conclude();
    }

    Invocation& m_invocation;
    QString m_workspace;
    Config m_config;
    CheckReport m_report{m_invocation, m_workspace};
    std::unique_ptr<History> m_history;
    std::unique_ptr<ModelProbe> m_probe;
    std::optional<SlackApi> m_slack;
    CheckedSources m_sources;
    Offerings m_offerings;
    std::deque<QString> m_models;
    std::map<QString, QStringList> m_agentsByModel;
    qint64 m_serversLeft = 0;
};

void check(Invocation& invocation)
{
    const std::optional<QString> workspace = invocation.workspace();
    if (!workspace)
        return;
    Result<Config> config = loadConfig(*workspace, invocation.environment());
    if (!config)
        return invocation.fail(config.error());
    (new Checkup(invocation, *workspace, *std::move(config)))->start();
}

} // namespace

Verbs checkVerbs()
{
    return {
        {.name = "check",
         .summary = "Validate the workspace, and reach its sources, models and tool servers",
         .run = check,
         .attaches = false,
         .details =
             "It writes nothing. Each model that is set gets one short request with its agents' tools, and each tool "
             "server is started and asked for its tools."}};
}

} // namespace belay
