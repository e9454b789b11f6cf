#include "app/server/server.h"

#include "app/server/cluster/introduction.h"
#include "models/base/digest.h"

#include <QCoreApplication>
#include <QNetworkProxy>

namespace belay {
namespace {

constexpr auto drainMargin = std::chrono::seconds(2);
constexpr auto webhookTime = std::chrono::seconds(3);

} // namespace

Result<> openPort(http::Listener& listener, const QHostAddress& address, quint16 port)
{
    listener.setProxy(QNetworkProxy::NoProxy);
    if (listener.listen(address, port))
        return Done{};
    return Error{ErrorCode::Unavailable,
                 QString("Cannot listen on %1, port %2: %3.")
                     .arg(address.toString(), QString::number(port), listener.errorString())};
}

Server::Server(Host& host, ServerOptions options)
    : m_host(host),
      m_options(std::move(options)),
      m_keyring(host.connect({"server", Role::Admin}), m_options.ownerToken),
      m_readOnlyLink(host, m_keyring),
      m_subscribers(host, m_keyring, m_options.limits, m_options.mcp),
      m_dispatcher(host, m_keyring, m_subscribers, m_options.outcomeWait),
      m_webhooks(host, m_options.engineStart, m_options.webhookTiming),
      m_slack(host, m_options.holder != EngineHolder::OneCommand, m_options.webhookTiming.firstRetry)
{ }

Server::~Server()
{
    withdraw();
}

Result<> Server::listenLocally()
{
    withdrawAnnouncement(m_options.workspace);
    const QString secret = newSecret();
    const Result<quint16> port = open({}, digestOf(secret.toUtf8()));
    if (!port)
        return port.error();
    if (m_options.holder != EngineHolder::OneCommand && !m_readOnlyLink.isOffered())
        shareAt(QUrl(QString("http://127.0.0.1:%1/").arg(*port)));
    m_announced = true;
    return announce(m_options.workspace, {*port, secret, QCoreApplication::applicationPid(), m_options.holder});
}

Result<quint16> Server::listen(const PortOptions& options)
{
    return open(options, {});
}

Result<quint16> Server::open(const PortOptions& options, const QString& localSecretDigest)
{
    const auto handler = [this, policy = PortPolicy{options.hosts, localSecretDigest, options.trustsLoopback}](
                             http::Exchange& exchange) { m_dispatcher.dispatch(exchange, policy); };
    return keep(std::make_unique<http::Listener>(handler, m_options.limits, options.tls), options.address,
                options.port);
}

Result<quint16> Server::listenToRelays(const QHostAddress& address, quint16 port, const QByteArray& key)
{
    const auto handler = [this](http::Exchange& exchange) {
        const Result<Introduction> introduction = decode<Introduction>(exchange.introduction());
        // A server that wakes from a freeze would answer from a state that is long out of date.
        if (!introduction || !m_host.mayAct())
            return exchange.handOver()->deleteLater();
        m_keyring.adoptOwner(introduction->ownerDigest);
        m_dispatcher.dispatch(exchange,
                              {{introduction->hostNames, introduction->anyAddress},
                               introduction->localSecretDigest,
                               introduction->trustsLoopback,
                               introduction->localAccount});
    };
    auto listener = std::make_unique<http::Listener>(handler, m_options.limits);
    listener->admitOnlyRelays(key);
    return keep(std::move(listener), address, port);
}

Result<quint16> Server::keep(std::unique_ptr<http::Listener> listener, const QHostAddress& address, quint16 port)
{
    if (const Result<> opened = openPort(*listener, address, port); !opened)
        return opened.error();
    connect(listener.get(), &http::Listener::drained, this, &Server::notifyIfDrained, Qt::QueuedConnection);
    return m_listeners.emplace_back(std::move(listener))->serverPort();
}

void Server::shutDown()
{
    if (m_phase != Phase::Serving)
        return;
    m_phase = Phase::Draining;
    withdraw();
    for (const auto& listener : m_listeners)
        listener->drain();
    m_subscribers.dismissAll();
    QTimer::singleShot(m_options.outcomeWait + drainMargin, this, &Server::notify);
    QMetaObject::invokeMethod(this, &Server::notifyIfDrained, Qt::QueuedConnection);
}

void Server::withdraw()
{
    shareAt({});
    if (std::exchange(m_announced, false))
        withdrawAnnouncement(m_options.workspace);
}

void Server::notifyIfDrained()
{
    if (std::ranges::all_of(m_listeners, &http::Listener::isDrained))
        notify();
}

void Server::notify()
{
    if (m_phase != Phase::Draining)
        return;
    m_phase = Phase::Notifying;
    connect(&m_webhooks, &Webhooks::becameIdle, this, &Server::stopIfNotified, Qt::QueuedConnection);
    connect(&m_slack, &SlackBridge::becameIdle, this, &Server::stopIfNotified, Qt::QueuedConnection);
    QTimer::singleShot(webhookTime, this, &Server::stop);
    m_webhooks.hurry();
}

void Server::stopIfNotified()
{
    if (m_webhooks.isIdle() && m_slack.isIdle())
        stop();
}

void Server::stop()
{
    if (std::exchange(m_phase, Phase::Stopped) != Phase::Stopped)
        emit stopped();
}

} // namespace belay
