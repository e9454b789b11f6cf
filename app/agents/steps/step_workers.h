#pragma once

#include "app/agents/offline/offline_model.h"
#include "app/agents/steps/live_configuration.h"
#include "app/agents/steps/rate_limiter.h"
#include "app/agents/steps/tool_runner.h"
#include "app/agents/steps/transcripts.h"

#include <QThread>

namespace belay {

class ModelStreams;

/// Gives each step to the right threads: model streams to the agent threads, which never block, and tools to the
/// `ToolRunner`.
class StepWorkers : public Workers
{
public:
    StepWorkers(const LiveConfiguration& configuration, HistoryReaders& readers, const QProcessEnvironment& environment,
                const OfflineReplier& offlineReplier);
    ~StepWorkers() override;

    void start(const CallModel& step, Report report, Stream stream) override;
    void cancel(const TurnId& id) override;
    void start(const RunTool& step, std::stop_token stop, Report report) override;
    void start(const Execute& step, std::stop_token stop, Report report) override;
    void readWatch(const AutomationId& id, const WatchQuery& watch, Report report) override;
    void preview(const Asker& asker, const Intent& intent, Callback<Proposal> done) override;
    void check(const Asker& asker, const Json& spec, Callback<DashboardSpec> done) override;
    void dropStopped() override;
    void cancel(const ActionId& id) override;
    void emptyReceipts(const QString& source, const std::vector<ActionId>& ids, Callback<Done> done) override;
    void answer(const Actor& actor, const Query& query, Callback<Json> done) override;
    void reconfigure() override;
    void announceTo(Announce announce) override { m_announce = std::move(announce); }

    SourceWork& sources() { return m_tools.sources(); }
    StoreCheck& storeCheck() { return m_tools.storeCheck(); }

    /// Aborts the streams, drops the reads that have not begun, and waits for the rest and for every execution.
    /// No step may be started after it.
    void finish();

private:
    struct AgentThread
    {
        QThread thread;
        ModelStreams* streams = nullptr; ///< Lives on the thread, and is deleted as that ends.
    };

    void execute(const Execute& step, const std::stop_token& stop, const Report& report);
    void readRows(const AutomationId& id, const WatchQuery& watch, Use use, const Callback<WidgetData>& done);
    ModelStreams* streamsOf(const AgentId& agent);

    const LiveConfiguration& m_configuration;
    HistoryReaders& m_readers;
    RateLimiter m_rateLimiter;
    Transcripts m_transcripts;
    std::array<AgentThread, 2> m_agentThreads;
    Announce m_announce;
    ToolRunner m_tools;
};

} // namespace belay
