#include "app/agents/steps/step_workers.h"

#include "app/agents/steps/conversation.h"
#include "app/agents/steps/foreign_tools.h"
#include "app/agents/steps/model_streams.h"
#include "app/agents/steps/worker_queries.h"
#include "app/agents/steps/workstation_tools.h"
#include "app/platform/logging/guarded.h"
#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/dashboards.h"
#include "app/tools/catalog/watch.h"

namespace belay {
namespace {

/// Whether the next turn, if there is one, waits for a person.
bool endsWork(const Input& input)
{
    const auto* answered = std::get_if<ModelAnswered>(&input);
    const auto proposes = [](const ToolCall& call) { return call.name.startsWith(actionToolPrefix); };
    return answered
        && (!answered->reply || answered->reply->toolCalls.empty()
            || std::ranges::any_of(answered->reply->toolCalls, proposes));
}

} // namespace

StepWorkers::StepWorkers(const LiveConfiguration& configuration, HistoryReaders& readers,
                         const QProcessEnvironment& environment, const OfflineReplier& offlineReplier)
    : m_configuration(configuration),
      m_readers(readers),
      m_tools(configuration, readers,
              std::make_unique<ForeignTools>(configuration, [this] { m_announce({.toolsChanged = true}); }),
              std::make_unique<WorkstationTools>(configuration, environment))
{
    for (auto& [thread, streams] : m_agentThreads) {
        streams = new ModelStreams(environment, m_rateLimiter, offlineReplier);
        streams->moveToThread(&thread);
        QObject::connect(&thread, &QThread::finished, streams, &QObject::deleteLater);
        thread.setObjectName("agents");
        thread.start();
    }
}

StepWorkers::~StepWorkers()
{
    finish();
}

void StepWorkers::start(const CallModel& step, Report report, Stream stream)
{
    ModelStreams* streams = streamsOf(step.id.agent);
    Report conclude = [this, number = step.agent.number, report = std::move(report)](Input input) {
        if (endsWork(input))
            m_transcripts.forget(number);
        report(std::move(input));
    };
    QMetaObject::invokeMethod(streams, [streams, step, conclude = std::move(conclude), stream = std::move(stream)] {
        streams->expect(step, conclude, stream);
    });
    const auto prepare = [this, streams, step, toolkit = m_configuration.toolkit()](History& history,
                                                                                    QList<ToolSpec> tools) {
        Result<PreparedCall> prepared = guarded("preparing a model call", [&] {
            return prepareCall(step, std::move(tools), toolkit->config, m_configuration.registry(), history,
                               m_transcripts);
        });
        QMetaObject::invokeMethod(streams, [streams, id = step.id, toolkit, prepared = std::move(prepared)]() mutable {
            guarded(
                "a model call", [&] { streams->start(id, toolkit->config, std::move(prepared)); },
                [&](const Error& error) { streams->start(id, toolkit->config, error); });
        });
    };
    const auto offered = [this, prepare](QList<ToolSpec> tools) {
        m_readers.read(
            [prepare, tools = std::move(tools)](History& history) mutable { prepare(history, std::move(tools)); });
    };
    const auto failTurn = [&](const Error& error) {
        QMetaObject::invokeMethod(streams, [streams, id = step.id, toolkit = m_configuration.toolkit(), error] {
            streams->start(id, toolkit->config, error);
        });
    };
    guarded(
        "listing an agent's tools", [&] { m_tools.offer(step.agent.kind, step.agent.tools, offered); }, failTurn);
}

void StepWorkers::cancel(const TurnId& id)
{
    if (ModelStreams* streams = streamsOf(id.agent))
        QMetaObject::invokeMethod(streams, [streams, id] { streams->cancel(id); });
}

void StepWorkers::start(const RunTool& step, std::stop_token stop, Report report)
{
    guarded(
        "a tool call", [&] { m_tools.run(step, stop, report); },
        [&](const Error& error) {
            report(ToolAnswered{step.id, step.call.id, error});
        });
}

/// A watch is read just before and just after each of its own automation's actions, to see which rows that brings.
void StepWorkers::start(const Execute& step, std::stop_token stop, Report report)
{
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    const auto plan = toolkit->config.automations.find(step.automation.text);
    if (plan == toolkit->config.automations.end() || !plan->second.watch)
        return execute(step, stop, report);
    const AutomationId id = step.automation;
    const WatchQuery watch = *plan->second.watch;
    readRows(id, watch, Use::Execution, [this, id, watch, step, stop, report](const Result<WidgetData>& before) {
        execute(step, stop, [this, id, watch, report, before](const Input& ended) {
            readRows(id, watch, Use::Execution, [id, watch, report, before, ended](const Result<WidgetData>& after) {
                if (before)
                    report(WatchRead{id, watch, after, *before});
                report(ended);
            });
        });
    });
}

void StepWorkers::readWatch(const AutomationId& id, const WatchQuery& watch, Report report)
{
    readRows(id, watch, Use::Read, [id, watch, report = std::move(report)](const Result<WidgetData>& rows) {
        report(WatchRead{id, watch, rows});
    });
}

void StepWorkers::readRows(const AutomationId& id, const WatchQuery& watch, Use use, const Callback<WidgetData>& done)
{
    m_tools.sources().run<WidgetData>(
        {{automationActor(id.text)}, use, watch.source},
        [watch](const Catalog& catalog) { return rowsOfWatch(catalog, watch); }, done);
}

void StepWorkers::execute(const Execute& step, const std::stop_token& stop, const Report& report)
{
    const Action& action = step.action;
    const auto progressed = [this, id = action.id, session = action.sessionId,
                             owner = ownerOf(action)](CallProgress progress) {
        progress.sessionId = session;
        progress.actionId = id;
        progress.owner = owner;
        m_announce({.progress = {std::move(progress)}});
    };
    const auto ended = [id = action.id, report](Execution execution) {
        report(ExecutionEnded{id, std::move(execution)});
    };
    guarded(
        "an execution", [&] { m_tools.execute(step, stop, progressed, ended); },
        [&](const Error& error) {
            ended(execution::Unavailable{error.message, true});
        });
}

void StepWorkers::preview(const Asker& asker, const Intent& intent, Callback<Proposal> done)
{
    m_tools.preview(asker, intent, done);
}

void StepWorkers::check(const Asker& asker, const Json& spec, Callback<DashboardSpec> done)
{
    m_tools.sources().run<DashboardSpec>(
        {asker, Use::Read}, [spec](const Catalog& catalog) { return checkDashboard(catalog, spec); }, std::move(done));
}

void StepWorkers::dropStopped()
{
    m_tools.sources().dropStopped();
}

void StepWorkers::cancel(const ActionId& id)
{
    m_tools.cancel(id);
}

void StepWorkers::emptyReceipts(const QString& source, const std::vector<ActionId>& ids, Callback<Done> done)
{
    const auto work = [source, ids](const Catalog& catalog) -> Result<> {
        const Result<const Catalog::Entry*> entry = catalog.source(source);
        if (!entry)
            return entry.error();
        for (const ActionId& id : ids) {
            if (const Result<> emptied = (*entry)->source->emptyReceipt(id); !emptied)
                return emptied.error();
        }
        return Done{};
    };
    // Not in the line of executions, where an approval would have to wait for it.
    m_tools.sources().run<Done>({{"receipts", Asker::Kind::Client}, Use::Preview, source}, work, std::move(done));
}

void StepWorkers::answer(const Actor& actor, const Query& query, Callback<Json> done)
{
    answerWithTools(m_tools, actor, query, done);
}

void StepWorkers::reconfigure()
{
    m_tools.reconfigure();
    m_announce({.toolsChanged = true});
}

void StepWorkers::finish()
{
    // Tools hand work to the readers, and those to the agent threads, so they end in that order.
    m_tools.finish();
    m_readers.finish();
    for (AgentThread& agents : m_agentThreads) {
        agents.thread.quit();
        agents.thread.wait();
        agents.streams = nullptr;
    }
}

ModelStreams* StepWorkers::streamsOf(const AgentId& agent)
{
    return m_agentThreads.at(qHash(agent.text) % m_agentThreads.size()).streams;
}

} // namespace belay
