#pragma once

#include "app/agents/steps/call_performers.h"
#include "app/agents/steps/rows_performer.h"
#include "app/agents/steps/tool_lists.h"

namespace belay {

/// Takes each tool call and each execution to whatever performs it. Any thread may use it; no call blocks but `finish`.
class ToolRunner
{
public:
    ToolRunner(const LiveConfiguration& configuration, HistoryReaders& readers, std::unique_ptr<OutsideTools> foreign,
               std::unique_ptr<OutsideTools> workstation);

    /// The built-in tools that `granted` covers, and then the others.
    void offer(const QString& agent, const QStringList& granted, const std::function<void(QList<ToolSpec>)>& done);
    void describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done);

    void run(const RunTool& step, const std::stop_token& stop, Workers::Report report);
    void preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done);
    void execute(const Execute& step, const std::stop_token& stop, const Performer::Progress& progress,
                 const Performer::Ended& done);
    void cancel(const ActionId& id);
    [[nodiscard]] const LiveConfiguration& configuration() const { return m_configuration; }
    SourceWork& sources() { return m_sources; }
    StoreCheck& storeCheck() { return m_storeCheck; }
    void read(const Asker& asker, const ReadWidget& query, Callback<WidgetData> done);

    void reconfigure();
    /// Drops the reads that have not begun, breaks off calls, and waits for the rest and for every transaction.
    void finish();

private:
    Performer& performerFor(ActionKind kind);
    [[nodiscard]] OutsideTools* familyOf(const QString& tool) const;
    void prepare(const Asker& asker, const RunTool& step, Callback<OutsideTools::Prepared> done);
    void proposeUndo(const Asker& asker, const RunTool& step, const ProposalTerms& terms, const Workers::Report& report,
                     const std::function<void(const Error&)>& fail);
    void propose(const Asker& asker, const RunTool& step, const Workers::Report& report);

    const LiveConfiguration& m_configuration;
    HistoryReaders& m_readers;
    std::vector<std::unique_ptr<OutsideTools>> m_outside;
    ToolLists m_lists;
    StoreCheck m_storeCheck;
    SourceWork m_sources;
    RowsPerformer m_rows;
    ToolPerformer m_foreign;
    ToolPerformer m_workstation;
    ReadPerformer m_reads;
    DelegatedPerformer m_delegated;
};

} // namespace belay
