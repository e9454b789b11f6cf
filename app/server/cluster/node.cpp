#include "app/server/cluster/node.h"

#include "app/server/cluster/relay.h"
#include "app/server/host/accounts.h"
#include "app/tools/workspace/workspace.h"

#include <QCoreApplication>
#include <QSysInfo>

#include <sys/file.h>
#include <sys/resource.h>

namespace belay {
namespace {

/// So that it is the leader who decides which connections give way.
constexpr int connectionsBeyondLeaders = 128;

/// The leader holds three descriptors for each of its own clients, and the usual limit is 1,024.
void allowMoreDescriptors()
{
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 4'096));
    setrlimit(RLIMIT_NOFILE, &limit);
}

} // namespace

Node::Node(NodeOptions options) : m_options(std::move(options))
{
    allowMoreDescriptors();
    m_announcing.callOnTimeout(this, [this] {
        if (listenLocally())
            m_announcing.stop();
    });
}

Node::~Node()
{
    stopListeningLocally();
    m_election.reset();
    qDeleteAll(findChildren<Relay*>(Qt::FindDirectChildrenOnly));
}

Result<quint16> Node::listen(const PortOptions& options)
{
    return open(options, {});
}

Result<> Node::join(const QUrl& advertised)
{
    m_options.advertised = advertised;
    m_options.name = QSysInfo::machineHostName();
    if (m_options.isServer())
        m_options.name += QString(" (%1:%2)").arg(m_options.peerHost).arg(m_listeners.front()->serverPort());
    if (const Result<> listening = listenLocally(); !listening) {
        if (!m_options.isServer() || listening.error().code != ErrorCode::Conflict)
            return listening.error();
        m_announcing.start(std::chrono::milliseconds(250));
    }
    m_election = std::make_unique<Election>(m_options, [this](const Standing& standing) {
        QMetaObject::invokeMethod(this, [this, standing] { follow(standing); });
    });
    connect(m_election.get(), &QThread::finished, this, &Node::finishRelays);
    return m_election->begin();
}

Result<quint16> Node::open(const PortOptions& options, const QString& localSecretDigest)
{
    const Introduction port{.hostNames = options.hosts.names,
                            .anyAddress = options.hosts.anyAddress,
                            .trustsLoopback = options.trustsLoopback,
                            .localSecretDigest = localSecretDigest,
                            .ownerDigest = m_options.ownerDigest()};
    const auto passOn = [this, port](http::Exchange& exchange) {
        Introduction introduction = port;
        introduction.peer = exchange.peer().toString();
        if (!introduction.localSecretDigest.isEmpty())
            introduction.localAccount = accountBehind(exchange).name;
        new Relay(exchange.handOver(), std::move(introduction), m_standing, this);
    };
    http::SocketLimits limits = m_options.server.limits;
    limits.connections += connectionsBeyondLeaders;
    auto listener = std::make_unique<http::Listener>(passOn, limits, options.tls);
    if (const Result<> opened = openPort(*listener, options.address, options.port); !opened)
        return opened.error();
    connect(listener.get(), &http::Listener::drained, this, &Node::stopIfDrained, Qt::QueuedConnection);
    return m_listeners.emplace_back(std::move(listener))->serverPort();
}

Result<> Node::listenLocally()
{
    const Result<QString> folder = stateFolder(m_options.host.workspace);
    if (!folder)
        return folder.error();
    m_announcerLock.setFileName(*folder + "/engine.lock");
    if (!m_announcerLock.open(QIODevice::WriteOnly)) {
        return Error{ErrorCode::Storage,
                     QString("Cannot write %1: %2.").arg(m_announcerLock.fileName(), m_announcerLock.errorString())};
    }
    if (flock(m_announcerLock.handle(), LOCK_EX | LOCK_NB) != 0) {
        m_announcerLock.close();
        return Error{ErrorCode::Conflict, "Another Belay is using this workspace."};
    }

    const QString secret = newSecret();
    const Result<quint16> port = open({}, digestOf(secret.toUtf8()));
    Result<> announced = port ? announce(m_options.host.workspace,
                                         {*port, secret, QCoreApplication::applicationPid(), m_options.server.holder})
                              : port.error();
    if (!announced)
        m_announcerLock.close();
    else if (!m_options.isServer())
        m_options.advertised = QUrl(QString("http://127.0.0.1:%1/").arg(*port));
    return announced;
}

void Node::stopListeningLocally()
{
    m_announcing.stop();
    if (m_announcerLock.isOpen())
        withdrawAnnouncement(m_options.host.workspace);
    m_announcerLock.close();
}

void Node::follow(const Standing& standing)
{
    m_standing = standing;
    m_leads = standing.leads;
    for (Relay* relay : findChildren<Relay*>(Qt::FindDirectChildrenOnly))
        relay->follow(standing);
}

void Node::shutDown()
{
    if (m_phase != Phase::Serving)
        return;
    m_phase = Phase::Withdrawing;
    stopListeningLocally();
    for (const auto& listener : m_listeners)
        listener->drain();
    m_election->withdraw();
}

/// Only now, since a leader first says goodbye to its WebSockets.
void Node::finishRelays()
{
    m_phase = Phase::Draining;
    if (m_standing.epoch == 0)
        follow({.refusal = "This server is shutting down. Try another."});
    for (Relay* relay : findChildren<Relay*>(Qt::FindDirectChildrenOnly))
        relay->finish();
    QTimer::singleShot(m_options.server.outcomeWait + std::chrono::seconds(2), this, &Node::stop);
    stopIfDrained();
}

void Node::stopIfDrained()
{
    if (m_phase == Phase::Draining && std::ranges::all_of(m_listeners, &http::Listener::isDrained))
        stop();
}

void Node::stop()
{
    if (std::exchange(m_phase, Phase::Stopped) != Phase::Stopped)
        emit stopped();
}

} // namespace belay
