#include "app/agents/step_workers.h"

#include "app/agents/conversation.h"
#include "app/agents/model_streams.h"
#include "app/rules/outcomes.h"
#include "app/tools/tools.h"
#include "models/client/replies.h"

#include <QElapsedTimer>

namespace belay {
namespace {

/// An agent may ask only about its own session's actions.
Result<ToolOutput> getAction(History& history, const RunTool& step)
{
    const Result<ActionId> id = readGetActionArguments(step.call.arguments);
    if (!id)
        return id.error();
    const Result<ActionRecord> record = history.action(*id);
    if (!record)
        return record.error();
    if (record->action.sessionId != step.session)
        return noSuch(*id);
    ListChanges query = changesOf(record->action);
    query.limit = rules::rowsInReport;
    const auto changes = history.page(query);
    if (!changes)
        return changes.error();
    return ToolOutput{rules::reportForModel(*record, changes->items), nameOf(record->action.status)};
}

Input runOnSource(const Catalog& catalog, const RunTool& step)
{
    QElapsedTimer clock;
    clock.start();
    const auto answered = [&](Result<ToolOutput> output) {
        return ToolAnswered{step.id, step.call.id, std::move(output), Milliseconds(clock.elapsed())};
    };
    if (step.call.name != proposeActionTool)
        return answered(runReadTool(catalog, step.call.name, step.call.arguments));

    const Result<ProposeAction> request = readProposeArguments(step.call.arguments);
    if (!request)
        return answered(request.error());
    Result<Proposal> proposal = catalog.propose(request->action, request->params);
    if (!proposal)
        return answered(proposal.error());
    return CallPreviewed{step.id, step.call.id, *std::move(proposal), request->reason};
}

Execution executeApproved(History& history, const Catalog& catalog, const Action& action)
{
    RowChanges approved;
    ListChanges query{.id = action.id};
    do {
        Result<Page<RowChange>> page = history.page(query);
        if (!page)
            return execution::Unavailable{page.error().message};
        std::ranges::move(page->items, std::back_inserter(approved));
        query.after = page->next;
    } while (query.after);
    return catalog.execute(action, approved);
}

} // namespace

StepWorkers::StepWorkers(const LiveConfiguration& configuration, HistoryReaders& readers,
                         const QProcessEnvironment& environment)
    : m_configuration(configuration), m_readers(readers)
{
    m_queries.setObjectName("queries");
    m_queries.setMaxThreadCount(8);
    m_executions.setObjectName("executions");
    m_executions.setMaxThreadCount(4);
    for (auto& [thread, streams] : m_agentThreads) {
        streams = new ModelStreams(environment, m_rateLimiter);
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
    QMetaObject::invokeMethod(streams, [streams, step, report = std::move(report), stream = std::move(stream)] {
        streams->expect(step, report, stream);
    });
    m_readers.read([streams, step, toolkit = m_configuration.toolkit(),
                    &registry = m_configuration.registry()](History& history) {
        Result<PreparedCall> prepared = prepareCall(step, toolkit->config, registry, history);
        QMetaObject::invokeMethod(streams, [streams, id = step.id, toolkit, prepared = std::move(prepared)]() mutable {
            streams->start(id, toolkit->config, std::move(prepared));
        });
    });
}

void StepWorkers::cancel(const TurnId& id)
{
    if (ModelStreams* streams = streamsOf(id.agent))
        QMetaObject::invokeMethod(streams, [streams, id] { streams->cancel(id); });
}

void StepWorkers::start(const RunTool& step, Report report)
{
    if (step.call.name == getActionTool) {
        return m_readers.read([step, report = std::move(report)](History& history) {
            report(ToolAnswered{step.id, step.call.id, getAction(history, step)});
        });
    }
    m_queries.start([step, report = std::move(report), toolkit = m_configuration.toolkit()] {
        report(runOnSource(toolkit->catalog, step));
    });
}

void StepWorkers::start(const Execute& step, Report report)
{
    m_executions.start([this, step, report = std::move(report), toolkit = m_configuration.toolkit()] {
        m_readers.readHere([&](History& history) {
            report(ExecutionEnded{step.action.id, executeApproved(history, toolkit->catalog, step.action)});
        });
    });
}

void StepWorkers::preview(const ProposeAction& request, Callback<Proposal> done)
{
    m_queries.start([request, done = std::move(done), toolkit = m_configuration.toolkit()] {
        done(toolkit->catalog.propose(request.action, request.params));
    });
}

void StepWorkers::finish()
{
    // Readers hand requests to the agent threads, so they end first.
    m_readers.finish();
    for (AgentThread& agents : m_agentThreads) {
        agents.thread.quit();
        agents.thread.wait();
        agents.streams = nullptr;
    }
    m_queries.clear();
    m_queries.waitForDone();
    m_executions.waitForDone();
}

ModelStreams* StepWorkers::streamsOf(const AgentId& agent)
{
    return m_agentThreads.at(qHash(agent.text) % m_agentThreads.size()).streams;
}

} // namespace belay
