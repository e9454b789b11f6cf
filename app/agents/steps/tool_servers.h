#pragma once

#include "app/agents/steps/live_configuration.h"
#include "app/agents/steps/outside_tools.h"
#include "app/tools/mcp/call.h"
#include "app/tools/mcp/client.h"

#include <set>

namespace belay {

/// The clients of a workspace's MCP servers, on the thread that they belong to. A server starts when it is first
/// needed, so that a command such as `belay audit list` starts none.
class ToolServers : public QObject
{
    Q_OBJECT

public:
    explicit ToolServers(const LiveConfiguration& configuration) : m_configuration(configuration) { }

    /// As in `OutsideTools`.
    void offer(const QStringList& granted, const std::function<void(std::vector<ToolSpec>)>& done);
    void prepare(const QString& name, const Json& arguments, const Callback<OutsideTools::Prepared>& done);
    void execute(const Action& action, const OutsideTools::Progress& progress,
                 const std::function<void(Execution)>& done);
    void cancel(const ActionId& id);
    std::vector<ToolServerInfo> describe();
    /// Lets go of the servers whose entries have changed, each once its calls have ended.
    void reconfigure();
    /// Breaks off every call, and emits `stopped` when every server has gone.
    void stop();

signals:
    void changed();
    void stopped();

private:
    using Client = mcp::client::Client;

    struct Running
    {
        Client* client = nullptr;
        OutsideTools::Progress progress;
        std::function<void(Execution)> done;
        mcp::client::Call* call = nullptr; ///< Null while the server is being reached.
    };

    /// Null if `belay.json` has no such server.
    Client* clientOf(const QString& name);
    void send(const Action& action);
    void conclude(const ActionId& id, const Execution& execution);
    void closeRetired();

    const LiveConfiguration& m_configuration;
    std::shared_ptr<const Toolkit> m_toolkit;
    std::map<QString, Client*> m_current;
    std::set<Client*> m_retired;
    std::set<QString> m_awaited; ///< Those whose first start is still worth waiting for.
    std::map<ActionId, Running> m_running;
    bool m_stopping = false;
};

} // namespace belay
