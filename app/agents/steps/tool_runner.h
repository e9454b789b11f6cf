#pragma once

#include "app/agents/steps/live_configuration.h"
#include "app/agents/steps/outside_tools.h"
#include "app/agents/steps/source_work.h"
#include "app/agents/steps/store_check.h"
#include "app/engine/store/history_readers.h"

namespace belay {

/// Takes each tool call and each execution to whatever performs it. Any thread may use it; no call blocks but `finish`.
class ToolRunner
{
public:
    ToolRunner(const LiveConfiguration& configuration, HistoryReaders& readers);

    /// Only before the first step.
    void add(std::unique_ptr<OutsideTools> tools);

    /// The built-in tools that `granted` covers, and then the others.
    void offer(const QString& agent, const QStringList& granted, const std::function<void(QList<ToolSpec>)>& done);
    void describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done);

    void run(const RunTool& step, const std::stop_token& stop, Workers::Report report);
    void preview(const Asker& asker, const Intent& intent, Callback<Proposal> done);
    void execute(const Execute& step, const std::stop_token& stop, OutsideTools::Progress progress,
                 std::function<void(Execution)> done);
    void cancel(const ActionId& id);
    SourceWork& sources() { return m_sources; }
    StoreCheck& storeCheck() { return m_storeCheck; }
    void read(const Asker& asker, const ReadWidget& query, Callback<WidgetData> done);

    void reconfigure();
    /// Drops the reads that have not begun, breaks off calls, and waits for the rest and for every transaction.
    void finish();

private:
    [[nodiscard]] OutsideTools* familyOf(const QString& tool) const;
    void prepare(const Asker& asker, const RunTool& step, Callback<OutsideTools::Prepared> done);
    void propose(const Asker& asker, const RunTool& step, const Workers::Report& report);
    void previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done);
    void readOnceApproved(const Asker& asker, const Action& action, std::function<void(Execution)> done);

    const LiveConfiguration& m_configuration;
    HistoryReaders& m_readers;
    std::vector<std::unique_ptr<OutsideTools>> m_outside;
    StoreCheck m_storeCheck;
    SourceWork m_sources;
};

} // namespace belay
