#include "app/programs/cli/invocation.h"

#include "app/agents/registry/profile.h"
#include "app/agents/registry/registry.h"
#include "app/agents/steps/model_probe.h"
#include "app/engine/store/location/location.h"
#include "app/programs/cli/commands/automation_check.h"
#include "app/programs/cli/commands/dashboard_check.h"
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

struct Finding
{
    QString kind;
    QString name;
    bool ok = false;
    QString message;
    bool warning = false; ///< It is worth mending, but does not fail the check.

    static void fields(auto& self, auto field)
    {
        field("kind", self.kind);
        field("name", self.name);
        field("ok", self.ok);
        field("message", self.message);
        field("warning", self.warning);
    }
};

Result<Ontology> describeSource(const SourceConfig& config, const Limits& limits)
{
    const Result<std::shared_ptr<Source>> source = openSource(config, limits);
    return source ? (*source)->describe() : source.error();
}

QString contentsText(const Ontology& ontology)
{
    const auto views =
        std::count_if(ontology.types.begin(), ontology.types.end(), [](const ObjectType& type) { return type.isView; });
    return QString("%1, %2, %3")
        .arg(counted(std::ssize(ontology.types) - views, "table"), counted(views, "view"),
             counted(std::ssize(ontology.links), "link"));
}

/// Goes on past a failure, so that one run shows everything that needs mending.
class Checkup : public QObject
{
public:
    Checkup(Invocation& invocation, QString workspace, Config config)
        : QObject(&invocation), m_invocation(invocation), m_workspace(std::move(workspace)), m_config(std::move(config))
    { }

    void start()
    {
        pass("config", m_config.name, configPath(m_workspace));
        checkStore();
        if (m_config.sources.empty())
            pass("source", "none", "Agents have no data until belay.json has \"sources\".");
        for (const SourceConfig& source : m_config.sources)
            checkSource(source);
        checkActions();
        chooseModels();
        checkAgents();
        checkAutomations();
        checkDashboards();
        reachNextModel();
    }

private:
    void add(const Finding& finding)
    {
        m_findings.push_back(finding);
        const Line mark = finding.warning ? Line("! ", Style::Attention)
            : finding.ok                  ? Line("✓ ", Style::Success)
                                          : Line("✗ ", Style::Danger);
        const Line title = mark + finding.kind + " " + Line(finding.name, Style::Strong);
        Console& console = m_invocation.console();
        if (finding.ok && !finding.warning)
            return console.print(title + Line(finding.message.isEmpty() ? "" : ": " + finding.message, Style::Muted));
        console.print(title);
        console.printLines(paragraph(finding.message, Style::Plain, "    ", console.width()));
    }

    void pass(const QString& kind, const QString& name, const QString& message) { add({kind, name, true, message}); }

    void fail(const QString& kind, const QString& name, const QString& message, ExitStatus status)
    {
        m_status = std::max(m_status, status);
        add({kind, name, false, message});
    }

    void checkStore()
    {
        Result<std::unique_ptr<History>> history = readStore({m_workspace + "/.belay", m_config.store});
        if (!history)
            return fail("store", "PostgreSQL", history.error().message, ExitStatus::Failed);
        m_history = *std::move(history);
        if (!m_config.store.isEmpty())
            pass("store", "PostgreSQL", m_history ? "answers" : "answers; the first start will make its tables");
    }

    void checkSource(const SourceConfig& source)
    {
        SourceConfig unhidden = source;
        unhidden.hide.clear();
        const Result<Ontology> whole = describeSource(unhidden, m_config.limits);
        if (!whole)
            return fail("source", source.name, whole.error().message, ExitStatus::Failed);
        pass("source", source.name, contentsText(*whole) + (source.edits ? "; agents may propose edits" : ""));
        for (const ObjectType& type : whole->types)
            m_tables << type.name;
        if (!checkHideEntries(source, *whole))
            return;
        m_usableSources << source.name;
        const std::shared_ptr<Source> opened = *openSource(source, m_config.limits);
        reportOtherHiddenColumns(source, *opened);
        reportAdvice(source, *opened);
    }

    void reportOtherHiddenColumns(const SourceConfig& source, Source& opened)
    {
        Result<QStringList> hidden = opened.hiddenColumns();
        if (!hidden)
            return fail("hide", source.name, hidden.error().message, ExitStatus::Failed);
        hidden->removeIf(
            [&source](const QString& column) { return source.hide.contains(column, Qt::CaseInsensitive); });
        if (!hidden->isEmpty())
            pass("hide", source.name, noteOnHidden(*hidden));
    }

    void reportAdvice(const SourceConfig& source, Source& opened)
    {
        const bool hasActions = std::ranges::count(m_config.actions, source.name, &ActionDefinition::source) > 0;
        const Result<QStringList> advice = opened.advice(hasActions);
        if (!advice)
            return fail("advice", source.name, advice.error().message, ExitStatus::Failed);
        for (const QString& remark : *advice)
            add({"advice", source.name, true, remark, true});
    }

    bool checkHideEntries(const SourceConfig& source, const Ontology& whole)
    {
        QStringList columns;
        for (const ObjectType& type : whole.types) {
            for (const Field& field : type.columns)
                columns << type.name + '.' + field.name;
        }
        bool allHidden = true;
        for (const QString& entry : source.hide) {
            SourceConfig alone = source;
            alone.hide = QStringList{entry};
            const Result<Ontology> rest = describeSource(alone, m_config.limits);
            if (rest) {
                pass("hide", entry, "hidden from models");
                continue;
            }
            allHidden = false;
            const bool exists = columns.contains(entry, Qt::CaseInsensitive);
            fail("hide", entry,
                 exists || rest.error().code != ErrorCode::Configuration
                     ? rest.error().message
                     : QString("%1 has no such column. %2").arg(source.name, suggestion(entry, columns)),
                 ExitStatus::WrongUsage);
        }
        return allHidden;
    }

    void checkActions()
    {
        const Result<Catalog> catalog = Catalog::open(m_config.sources, m_config.actions, m_config.limits);
        if (!catalog)
            return fail("config", m_config.name, catalog.error().message, ExitStatus::WrongUsage);
        for (const Catalog::Entry& entry : catalog->sources()) {
            if (!isService(entry.config.url) || !m_usableSources.contains(entry.config.name))
                continue;
            if (auto offered = catalog->offeredActions(entry))
                m_offerings.actions[entry.config.name] = *std::move(offered);
        }
        for (const ActionDefinition& action : m_config.actions) {
            if (!m_usableSources.contains(action.source))
                fail("action", action.name, "It cannot be compiled until its source works.", ExitStatus::Failed);
            else if (const Result<> valid = catalog->validate(action); !valid)
                fail("action", action.name, valid.error().message, ExitStatus::WrongUsage);
            else
                pass("action", action.name, "compiles");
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
                fail("model", named.isEmpty() ? defaultAgent : named, outcome, ExitStatus::WrongUsage);
            else if (choice->offline)
                pass("model", outcome, QString("the offline model, which follows rules (%1)").arg(choice->origin));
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
                fail("agent", agent.name, profile.error().message, ExitStatus::WrongUsage);
                continue;
            }
            if (const Result<> ready = checkWorkstation(**profile); !ready) {
                fail("agent", agent.name, ready.error().message, ExitStatus::WrongUsage);
                continue;
            }
            pass("agent", agent.name,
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

    void checkAutomations()
    {
        const Result<Catalog> catalog = Catalog::open(m_config.sources, m_config.actions, m_config.limits);
        if (!catalog)
            return;
        Registry registry(m_workspace, m_invocation.environment());
        for (const auto& [name, plan] : m_config.automations) {
            if (const Result<> sound = checkAutomation(plan, m_config, *catalog, registry))
                pass("automation", name, triggerInWords(plan));
            else
                fail("automation", name, sound.error().message, ExitStatus::WrongUsage);
        }
    }

    void checkDashboards()
    {
        const Result<Catalog> catalog = Catalog::open(m_config.sources, m_config.actions, m_config.limits);
        if (!m_history || !catalog || m_usableSources.size() < std::ssize(m_config.sources))
            return;
        for (const auto& [name, faults] : faultsOfDashboards(*m_history, *catalog)) {
            if (faults.isEmpty())
                pass("dashboard", name, "its queries run");
            else
                fail("dashboard", name, faults.join('\n'), ExitStatus::Failed);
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
                pass("model", model, "answers, given " + counted(outcome->tools, "tool"));
            else
                fail("model", model, outcome.error().message, ExitStatus::Failed);
            if (outcome && !outcome->warning.isEmpty())
                add({"advice", model, true, outcome->warning, true});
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
                pass("slack", m_config.slack->channel, "its tokens work; nothing was posted");
            else
                fail("slack", m_config.slack->channel, explainSlackError(reply.error), ExitStatus::Failed);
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
            return fail("tool server", name, server.problemWithLog(), ExitStatus::Failed);
        QStringList tools;
        std::vector<ToolSpec>& offered = m_offerings.tools[name];
        for (const mcp::client::Tool& tool : server.tools()) {
            tools << tool.name;
            offered.push_back({tool.name, {}, tool.inputSchema()});
        }
        pass(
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
                pass("rule", rule.name, describeRule(*fitted));
            else
                fail("rule", rule.name, known.error().message, ExitStatus::WrongUsage);
        }
    }

    /// A misspelt table would switch off a rule that was meant to stop something.
    [[nodiscard]] Result<> checkTablesOf(const Rule& rule) const
    {
        if (!rule.effect || rule.decision == Verdict::Allow || m_usableSources.size() < std::ssize(m_config.sources))
            return Done{};
        QStringList named = rule.effect->tables;
        for (const QString& column : rule.effect->columns)
            named << column.section('.', 0, -2);
        for (const QString& name : named) {
            if (std::ranges::none_of(m_tables, [&name](const QString& table) { return namesTable(name, table); })) {
                return Error{ErrorCode::Invalid,
                             QString("No source has a table \"%1\". %2").arg(name, suggestion(name, m_tables))};
            }
        }
        return Done{};
    }

    void conclude()
    {
        checkRules();
        const auto problems =
            std::count_if(m_findings.begin(), m_findings.end(), [](const Finding& f) { return !f.ok; });
        const auto warnings = std::ranges::count_if(m_findings, &Finding::warning);
        if (problems == 0 && warnings > 0)
            m_invocation.console().print(
                Line("No problems, but " + counted(warnings, "warning") + '.', Style::Attention));
        else if (problems == 0)
            m_invocation.console().print(Line("All is well.", Style::Success));
        else
            m_invocation.console().note("belay: Found " + counted(problems, "problem") + '.', Style::Danger);
        m_invocation.finish({{"ok", problems == 0}, {"workspace", m_workspace}, {"checks", encode(m_findings)}},
                            m_status);
    }

    Invocation& m_invocation;
    QString m_workspace;
    Config m_config;
    std::unique_ptr<History> m_history;
    std::unique_ptr<ModelProbe> m_probe;
    std::optional<SlackApi> m_slack;
    QStringList m_usableSources;
    QStringList m_tables;
    Offerings m_offerings;
    std::deque<QString> m_models;
    std::map<QString, QStringList> m_agentsByModel;
    std::vector<Finding> m_findings;
    qint64 m_serversLeft = 0;
    ExitStatus m_status = ExitStatus::Done;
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
