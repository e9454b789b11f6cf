#include "app/agents/steps/tool_servers.h"

#include "app/agents/steps/foreign_calls.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

namespace belay {
namespace {

using mcp::client::Call;
using mcp::client::CallOutcome;
using mcp::client::ServerSpec;
using mcp::client::Tool;

/// How long an agent waits for a server's tools before it goes on without them.
constexpr Milliseconds patienceForTools = std::chrono::seconds(20);
/// Every client gets each report, so after a call's first few they are thinned out.
constexpr int unthinnedReports = 10;
constexpr Milliseconds progressInterval{250};

bool mayGrantToolOf(const QStringList& granted, const QString& server)
{
    return std::ranges::any_of(granted, [&server](const QString& pattern) {
        return foreign::isToolName(pattern) && matchesPattern(foreign::serverIn(pattern), server);
    });
}

Error noSuchTool(const mcp::client::Client& client, const QString& tool)
{
    if (!client.readyPeer()) {
        return {ErrorCode::Unavailable,
                QString("The tool server %1 is not available. %2").arg(client.spec().name, client.problem())};
    }
    QStringList names;
    for (const Tool& each : client.tools())
        names << each.name;
    return {ErrorCode::NotFound,
            QString("The tool server %1 has no such tool. %2").arg(client.spec().name, suggestion(tool, names))};
}

} // namespace

void ToolServers::reconfigure()
{
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    if (std::exchange(m_toolkit, toolkit) == toolkit)
        return;
    const std::vector<ServerSpec>& wanted = toolkit->config.toolServers;
    std::erase_if(m_current, [&](const auto& entry) {
        const bool isOutdated = std::ranges::find(wanted, entry.second->spec()) == wanted.end();
        if (isOutdated)
            m_retired.insert(entry.second);
        return isOutdated;
    });
    closeRetired();
}

mcp::client::Client* ToolServers::clientOf(const QString& name)
{
    reconfigure();
    if (const auto found = m_current.find(name); found != m_current.end())
        return found->second;
    const std::vector<ServerSpec>& specs = m_toolkit->config.toolServers;
    const auto spec = std::ranges::find(specs, name, &ServerSpec::name);
    if (spec == specs.end() || m_stopping)
        return nullptr;

    auto* client = new Client(*spec, this);
    connect(client, &Client::changed, this, &ToolServers::changed);
    connect(client, &Client::closed, this, [this, client] {
        m_retired.erase(client);
        client->deleteLater();
        if (m_stopping && m_retired.empty())
            emit stopped();
    });
    m_awaited.insert(name);
    QTimer::singleShot(patienceForTools, client, [this, name] { m_awaited.erase(name); });
    return m_current[name] = client;
}

void ToolServers::offer(const QStringList& granted, const std::function<void(std::vector<ToolSpec>)>& done)
{
    reconfigure();
    const std::shared_ptr<const Toolkit> toolkit = m_toolkit;
    auto* waiting = new QTimer(this);
    waiting->setSingleShot(true);
    waiting->callOnTimeout(this, [this, waiting, granted, done] {
        waiting->deleteLater();
        std::vector<ToolSpec> offered;
        for (const auto& [name, client] : m_current) {
            for (const Tool& tool : client->tools()) {
                if (ToolSpec spec = foreign::specOf(client->spec(), tool); grants(granted, spec.name))
                    offered.push_back(std::move(spec));
            }
        }
        done(std::move(offered));
    });

    const auto unsettled = std::make_shared<int>(0);
    for (const ServerSpec& spec : toolkit->config.toolServers) {
        Client* client = mayGrantToolOf(granted, spec.name) ? clientOf(spec.name) : nullptr;
        // A server that hangs at every start must not hold up every turn.
        if (!client || (!client->readyPeer() && !m_awaited.contains(spec.name)))
            continue;
        ++*unsettled;
        client->whenSettled(waiting, [unsettled, waiting] {
            if (--*unsettled == 0 && waiting->isActive())
                waiting->start(0);
        });
    }
    waiting->start(*unsettled == 0 ? Milliseconds(0) : patienceForTools);
}

void ToolServers::prepare(const QString& name, const Json& arguments, const Callback<OutsideTools::Prepared>& done)
{
    Client* client = clientOf(foreign::serverIn(name));
    if (!client) {
        return done(
            Error{ErrorCode::NotFound,
                  QString("belay.json has no tool server called %1.").arg(shortened(foreign::serverIn(name), 80))});
    }
    client->reconnectNow();
    client->whenSettled(this, [client, name = foreign::toolIn(name), arguments, done] {
        const Tool* tool = client->tool(name);
        if (!tool || !client->readyPeer())
            return done(noSuchTool(*client, name));
        Result<Proposal> proposal = foreign::proposalFor(client->spec(), *tool, arguments);
        done(proposal ? Result<OutsideTools::Prepared>(*std::move(proposal)) : proposal.error());
    });
}

void ToolServers::execute(const Action& action, const OutsideTools::Progress& progress,
                          const std::function<void(Execution)>& done)
{
    Client* client = clientOf(action.source);
    if (m_stopping)
        return done(execution::Unavailable{"Belay is stopping."});
    if (!client)
        return done(execution::Failed{"The call did not run. Its server was removed from belay.json."});
    m_running[action.id] = {client, progress, done};
    client->reconnectNow();
    client->whenSettled(this, [this, action] { send(action); });
}

void ToolServers::send(const Action& action)
{
    const auto found = m_running.find(action.id);
    if (found == m_running.end() || found->second.call)
        return;
    Running& running = found->second;
    Client& client = *running.client;
    const Tool* tool = client.tool(foreign::toolIn(action.action));
    const bool harmless = tool && foreign::isHarmless(client.spec(), *tool);
    if (!client.readyPeer())
        return conclude(action.id, foreign::executionOf({.problem = noSuchTool(client, {})}, harmless));
    if (!tool || foreign::definitionOf(client.spec(), *tool) != action.definition) {
        return conclude(action.id,
                        execution::Failed{QString("The call did not run. Its tool was %1 after it was proposed.")
                                              .arg(tool ? "redefined" : "removed")});
    }

    running.call = new Call(client, *tool, action.params);
    connect(running.call, &Call::progressed, this,
            [&client, report = running.progress, next = QDeadlineTimer(0),
             count = qint64{0}](const mcp::client::Progress& step) mutable {
                if (++count > unthinnedReports && !next.hasExpired())
                    return;
                next = QDeadlineTimer(progressInterval);
                report({.progress = step.done,
                        .total = step.total,
                        .message = shortened(client.presentable(step.message), 200)});
            });
    connect(running.call, &Call::finished, this, [this, id = action.id, harmless](const CallOutcome& outcome) {
        conclude(id, foreign::executionOf(outcome, harmless));
    });
}

void ToolServers::conclude(const ActionId& id, const Execution& execution)
{
    m_running.extract(id).mapped().done(execution);
    closeRetired();
}

void ToolServers::cancel(const ActionId& id)
{
    const auto found = m_running.find(id);
    if (found == m_running.end())
        return;
    if (found->second.call)
        found->second.call->cancel();
    else
        conclude(id, execution::Unavailable{"The call was broken off before it was sent."});
}

std::vector<ToolServerInfo> ToolServers::describe()
{
    reconfigure();
    const std::shared_ptr<const Toolkit> toolkit = m_toolkit;
    const std::vector<ServerSpec>& specs = toolkit->config.toolServers;
    std::vector<ToolServerInfo> servers;
    for (const ServerSpec& spec : specs) {
        // The reply must fit in one message to an attached client.
        if (const Client* client = clientOf(spec.name))
            servers.push_back(foreign::describe(*client, 3 * mebibyte / std::ssize(specs)));
    }
    return servers;
}

void ToolServers::closeRetired()
{
    for (Client* client : std::set(m_retired)) {
        if (std::ranges::none_of(m_running, [client](const auto& entry) { return entry.second.client == client; }))
            client->close();
    }
}

void ToolServers::stop()
{
    m_stopping = true;
    while (!m_running.empty())
        cancel(ActionId(m_running.begin()->first));
    qDeleteAll(findChildren<QTimer*>(Qt::FindDirectChildrenOnly));
    for (const auto& [name, client] : std::exchange(m_current, {}))
        m_retired.insert(client);
    closeRetired();
    if (m_retired.empty())
        emit stopped();
}

} // namespace belay
