#include "app/server/access/served_engine.h"

#include "app/server/auth/tokens.h"
#include "app/server/cluster/node.h"
#include "app/tools/workspace/workspace.h"

namespace belay {
namespace {

ServerOptions servingFor(const HostOptions& options)
{
    return {.workspace = options.workspace,
            .holder = options.scope == Scope::Everything ? EngineHolder::Desktop : EngineHolder::OneCommand,
            .ownerToken = operatorKey(options.environment),
            .engineStart = options.clock()};
}

} // namespace

Result<std::unique_ptr<ServedEngine>> ServedEngine::start(const HostOptions& options)
{
    const Result<Config> config = loadConfig(options.workspace, options.environment);
    if (!config)
        return config.error();
    auto engine = std::make_unique<ServedEngine>();
    const Result<> serving =
        config->store.isEmpty() ? engine->serveAlone(options) : engine->join(config->store, options);
    if (!serving)
        return serving.error();
    return engine;
}

ServedEngine::ServedEngine()
{
    m_thread.setObjectName("server");
    m_anchor.moveToThread(&m_thread);
    m_thread.start();
}

ServedEngine::~ServedEngine()
{
    const auto leave = [this] {
        m_server.reset();
        m_node.reset();
        m_thread.quit();
    };
    QMetaObject::invokeMethod(&m_anchor, [this, leave] {
        if (m_server) {
            QObject::connect(m_server.get(), &Server::stopped, &m_anchor, leave, Qt::QueuedConnection);
            m_server->shutDown();
        } else if (m_node) {
            QObject::connect(m_node.get(), &Node::stopped, &m_anchor, leave, Qt::QueuedConnection);
            m_node->shutDown();
        } else {
            leave();
        }
    });
    m_thread.wait();
}

bool ServedEngine::runsEngine() const
{
    return m_host || m_node->leads();
}

Result<> ServedEngine::serveAlone(const HostOptions& options)
{
    const ServerOptions serving = servingFor(options);
    Result<std::unique_ptr<Host>> started = Host::start(options);
    if (!started)
        return started.error();
    m_host = *std::move(started);
    const auto serve = [this, &serving] {
        m_server = std::make_unique<Server>(*m_host, serving);
        // This program can do its own work without the port.
        if (const Result<> listening = m_server->listenLocally(); !listening)
            qWarning("Other programs cannot use this workspace for now. %s", qPrintable(listening.error().message));
    };
    QMetaObject::invokeMethod(&m_anchor, serve, Qt::BlockingQueuedConnection);
    return Done{};
}

Result<> ServedEngine::join(const QString& store, const HostOptions& options)
{
    Result<> joined = Done{};
    const auto serve = [&] {
        m_node = std::make_unique<Node>(NodeOptions{.store = store, .host = options, .server = servingFor(options)});
        joined = m_node->join();
        if (!joined)
            m_node.reset();
    };
    QMetaObject::invokeMethod(&m_anchor, serve, Qt::BlockingQueuedConnection);
    return joined;
}

} // namespace belay
