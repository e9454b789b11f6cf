#pragma once

#include "app/agents/steps/outside_tools.h"

#include <QThread>

namespace belay {

class LiveConfiguration;
class ToolServers;

/// The tools of the workspace's MCP servers. It hands each request to the one thread that talks to them.
class ForeignTools : public OutsideTools
{
public:
    /// `changed` is called on that thread when a server's state or tools change.
    ForeignTools(const LiveConfiguration& configuration, std::function<void()> changed);
    ~ForeignTools() override;

    [[nodiscard]] bool owns(const QString& tool) const override;
    void offer(const QString& agent, const QStringList& granted,
               std::function<void(std::vector<ToolSpec>)> done) override;
    void prepare(const QString& agent, const QString& tool, const Json& arguments, Callback<Prepared> done) override;
    void execute(const Action& action, const RowChanges& approved, Progress progress,
                 std::function<void(Execution)> done) override;
    void cancel(const ActionId& id) override;
    void reconfigure() override;
    void describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done) override;
    void finish() override;

private:
    void post(std::function<void()> work);

    QThread m_thread;
    std::unique_ptr<ToolServers> m_servers;
};

} // namespace belay
