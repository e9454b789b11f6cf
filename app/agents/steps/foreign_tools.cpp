#include "app/agents/steps/foreign_tools.h"

#include "app/agents/steps/foreign_calls.h"
#include "app/agents/steps/tool_servers.h"

namespace belay {

ForeignTools::ForeignTools(const LiveConfiguration& configuration, std::function<void()> changed)
    : m_servers(std::make_unique<ToolServers>(configuration))
{
    QObject::connect(m_servers.get(), &ToolServers::changed, m_servers.get(), std::move(changed));
    QObject::connect(m_servers.get(), &ToolServers::stopped, &m_thread, &QThread::quit, Qt::DirectConnection);
    m_servers->moveToThread(&m_thread);
    m_thread.setObjectName("tool servers");
    m_thread.start();
}

ForeignTools::~ForeignTools()
{
    ForeignTools::finish();
}

bool ForeignTools::owns(const QString& tool) const
{
    return foreign::isToolName(tool);
}

void ForeignTools::offer(const QString& /*agent*/, const QStringList& granted,
                         std::function<void(std::vector<ToolSpec>)> done)
{
    if (std::ranges::none_of(granted, foreign::isToolName))
        return done({});
    post([this, granted, done = std::move(done)] { m_servers->offer(granted, done); });
}

void ForeignTools::prepare(const QString& /*agent*/, const QString& tool, const Json& arguments,
                           Callback<Prepared> done)
{
    post([this, tool, arguments, done = std::move(done)] { m_servers->prepare(tool, arguments, done); });
}

void ForeignTools::execute(const Action& action, const RowChanges& /*approved*/, Progress progress,
                           std::function<void(Execution)> done)
{
    post([this, action, progress = std::move(progress), done = std::move(done)] {
        m_servers->execute(action, progress, done);
    });
}

void ForeignTools::cancel(const ActionId& id)
{
    post([this, id] { m_servers->cancel(id); });
}

void ForeignTools::reconfigure()
{
    post([this] { m_servers->reconfigure(); });
}

void ForeignTools::describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done)
{
    post([this, done] { done(m_servers->describe()); });
}

void ForeignTools::finish()
{
    post([this] { m_servers->stop(); });
    m_thread.wait();
}

void ForeignTools::post(std::function<void()> work)
{
    QMetaObject::invokeMethod(m_servers.get(), std::move(work), Qt::QueuedConnection);
}

} // namespace belay
