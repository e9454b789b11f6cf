#pragma once

#include "app/agents/live_configuration.h"
#include "app/agents/outside_tools.h"
#include "app/store/history_readers.h"

#include <QThreadPool>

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

    void run(const RunTool& step, Workers::Report report);
    void preview(const Intent& intent, Callback<Proposal> done);
    void execute(const Action& action, OutsideTools::Progress progress, std::function<void(Execution)> done);
    void cancel(const ActionId& id);
    /// Runs work that blocks on a source.
    void query(std::function<void(const Toolkit&)> work);
    void read(const ReadWidget& query, Callback<WidgetData> done);

    void reconfigure();
    /// Drops the reads that have not begun, breaks off calls, and waits for the rest and for every transaction.
    void finish();

private:
    [[nodiscard]] OutsideTools* familyOf(const QString& tool) const;
    void prepare(const RunTool& step, Callback<OutsideTools::Prepared> done);
    void previewUndo(const Action& original, Callback<Proposal> done);
    void readOnceApproved(const Action& action, std::function<void(Execution)> done);

    const LiveConfiguration& m_configuration;
    HistoryReaders& m_readers;
    std::vector<std::unique_ptr<OutsideTools>> m_outside;
    QThreadPool m_queries;
    QThreadPool m_executions; ///< Apart, so that an approval never waits behind slow queries.
    QThreadPool m_widgets;    ///< Apart, and enough for a whole dashboard, so that a slow one holds up nothing else.
};

} // namespace belay
