#include "app/server/access/served_engine.h"

#include "app/server/auth/tokens.h"
#include "app/server/server.h"

namespace belay {

Result<std::unique_ptr<ServedEngine>> ServedEngine::start(const HostOptions& options)
{
    const Timestamp startedAt = options.clock();
    Result<std::unique_ptr<Host>> host = Host::start(options);
    if (!host)
        return host.error();
    return std::make_unique<ServedEngine>(*std::move(host), options, startedAt);
}

ServedEngine::ServedEngine(std::unique_ptr<Host> host, const HostOptions& options, Timestamp startedAt)
    : m_host(std::move(host))
{
    const ServerOptions serving{.workspace = options.workspace,
                                .holder = options.scope == Scope::Everything ? EngineHolder::Desktop
                                                                             : EngineHolder::OneCommand,
                                .ownerToken = operatorKey(options.environment),
                                .engineStart = startedAt};
    const auto serve = [this, &serving] {
        m_server = std::make_unique<Server>(*m_host, serving);
        // This program can do its own work without the port.
        if (const Result<> listening = m_server->listenLocally(); !listening)
            qWarning("Other programs cannot use this workspace for now. %s", qPrintable(listening.error().message));
    };
    m_thread.setObjectName("server");
    m_anchor.moveToThread(&m_thread);
    m_thread.start();
    QMetaObject::invokeMethod(&m_anchor, serve, Qt::BlockingQueuedConnection);
}

ServedEngine::~ServedEngine()
{
    QMetaObject::invokeMethod(&m_anchor, [this] {
        const auto leave = [this] {
            m_server.reset();
            m_thread.quit();
        };
        QObject::connect(m_server.get(), &Server::stopped, &m_anchor, leave, Qt::QueuedConnection);
        m_server->shutDown();
    });
    m_thread.wait();
}

} // namespace belay
