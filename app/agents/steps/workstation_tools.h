#pragma once

#include "app/agents/steps/live_configuration.h"
#include "app/agents/steps/outside_tools.h"

#include <QThreadPool>

#include <stop_token>

namespace belay {

/// What an approval of that workstation tool rests on in the agent's file. Empty if the agent no longer has the tool.
QString workstationDefinition(const LiveConfiguration& configuration, const QString& agent, const QString& tool);

/// The file tools and the shell. Each call reads the agent's file, so an edit to it holds at once.
class WorkstationTools : public OutsideTools
{
public:
    WorkstationTools(const LiveConfiguration& configuration, const QProcessEnvironment& environment);
    ~WorkstationTools() override;

    [[nodiscard]] bool owns(const QString& tool) const override;
    void offer(const QString& agent, const QStringList& granted,
               std::function<void(std::vector<ToolSpec>)> done) override;
    void prepare(const QString& agent, const QString& tool, const Json& arguments, Callback<Prepared> done) override;
    void prepareUndo(const Action& original, const RowChanges& written, const Callback<Proposal>& done) override;
    void execute(const Action& action, const RowChanges& approved, Progress progress,
                 std::function<void(Execution)> done) override;
    void cancel(const ActionId& id) override;
    void finish() override;

private:
    [[nodiscard]] Result<Prepared> prepareHere(const QString& agent, const QString& tool, const Json& arguments) const;
    [[nodiscard]] Execution executeHere(const Action& action, const RowChanges& approved,
                                        const std::stop_token& cancellation) const;

    const LiveConfiguration& m_configuration;
    QProcessEnvironment m_environment;
    std::stop_source m_finishing;
    std::mutex m_mutex;
    std::map<ActionId, std::stop_source> m_running;
    QThreadPool m_preparations;
    QThreadPool m_commands;
    QThreadPool m_writes; ///< Apart, so that a write never waits behind long commands.
};

} // namespace belay
