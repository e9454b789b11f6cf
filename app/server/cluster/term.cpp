#include "app/server/cluster/term.h"

#include "app/engine/store/location/location.h"
#include "app/platform/logging/log.h"

#include <ctime>

namespace belay {
namespace {

constexpr Milliseconds housekeepingPeriod{100};
/// An engine that is stuck for this long gives way, though its process lives.
constexpr std::chrono::seconds longestEngineSilence{30};
constexpr Milliseconds hurriedDrain{500};
constexpr Milliseconds hurriedEnd{1'000};

} // namespace

Milliseconds timeSinceBoot()
{
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::floor<Milliseconds>(std::chrono::nanoseconds(now.tv_nsec));
}

Term::Term(NodeOptions options, ServersKey key, const LeaseState& taken, Milliseconds deadline, bool isTakeover,
           const SharedFiles& files, std::function<void()> nudge)
    : m_options(std::move(options)),
      m_epoch(taken.epoch),
      m_key(std::move(key)),
      m_isTakeover(isTakeover),
      m_nudge(std::move(nudge)),
      m_lease(m_options.store),
      m_files(files),
      m_published(files),
      m_deadline(deadline),
      m_setup(files.setup()),
      m_told(taken.told)
{
    setObjectName("server");
}

Term::~Term()
{
    Term::end({});
    wait();
}

void Term::extend(Milliseconds deadline)
{
    const std::scoped_lock lock(m_mutex);
    if (m_roster.hasStandbys && m_port != 0 && timeSinceBoot() - m_engineSeen.load() > longestEngineSilence)
        m_failure = Error{ErrorCode::Timeout, "Its engine has been stuck for half a minute."};
    else if (timeSinceBoot() < m_deadline)
        m_deadline = m_drainsUntil ? std::min(deadline, *m_drainsUntil + hurriedEnd - hurriedDrain) : deadline;
}

Milliseconds Term::remaining() const
{
    const std::scoped_lock lock(m_mutex);
    return m_deadline - timeSinceBoot();
}

void Term::retire(bool hurries)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_drainsUntil)
        m_drainsUntil = timeSinceBoot() + (hurries ? hurriedDrain : std::chrono::hours(1));
}

void Term::heed(const Roster& roster)
{
    const std::scoped_lock lock(m_mutex);
    m_roster = roster;
}

ServerSetup Term::setup() const
{
    const std::scoped_lock lock(m_mutex);
    return m_setup;
}

std::optional<Error> Term::failure() const
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

Result<std::unique_ptr<Store>> Term::openFenced(const QString& folder) const
{
    const Fence fence = [epoch = m_epoch](store::Database& database) { Lease::fence(database, epoch); };
    return openStore({folder, m_options.store}, fence, storePatience, m_stop.get_token());
}

void Term::end(const Error& why)
{
    {
        const std::scoped_lock lock(m_mutex);
        if (std::exchange(m_deadline, {}) != Milliseconds(0) && !why.message.isEmpty())
            m_failure = why;
    }
    m_stop.request_stop();
    quit();
    m_nudge();
}

QByteArray Term::told() const
{
    const std::scoped_lock lock(m_mutex);
    return m_told;
}

void Term::noteTold(const QByteArray& cursors, bool isUrgent)
{
    const std::scoped_lock lock(m_mutex);
    m_told = cursors;
    if (isUrgent)
        m_nudge();
}

void Term::run()
{
    const Timestamp startedAt = m_options.host.clock();
    HostOptions options = m_options.host;
    options.tenure = this;
    if (const Result<std::unique_ptr<Host>> host = Host::start(options))
        serve(**host, startedAt);
    else
        end(host.error());
    end({});
}

void Term::serve(Host& host, Timestamp startedAt)
{
    ServerOptions options = m_options.server;
    options.engineStart = startedAt;
    if (m_options.isServer())
        host.advertise(m_options.advertised);
    Server server(host, options);
    if (options.holder != EngineHolder::OneCommand)
        server.shareAt(m_options.advertised);
    const Result<quint16> port =
        server.listenToRelays(m_options.peerAddress, m_options.peerPort, m_key.forRelays(m_epoch).toUtf8());
    if (!port)
        return end(port.error());
    connect(&server, &Server::stopped, &server, [this] { quit(); });

    QTimer housekeeping;
    housekeeping.callOnTimeout([&] { keepHouse(host, server); });
    housekeeping.start(housekeepingPeriod);
    m_engineSeen = timeSinceBoot();
    keepHouse(host, server);
    // On the engine's thread, so that a change that a command is making cannot pass for an edit by hand.
    QTimer pulse;
    pulse.callOnTimeout([&] {
        host.onEngineThread([this] {
            m_engineSeen = timeSinceBoot();
            if (holds())
                logIfFailed(lcServer(), "The other servers were not told of an edit:", publishFiles(false));
        });
    });
    pulse.start(std::chrono::seconds(1));

    m_port = *port;
    m_nudge();
    exec();
}

void Term::keepHouse(Host& host, Server& server)
{
    std::unique_lock lock(m_mutex);
    const Roster roster = m_roster;
    const std::optional<Milliseconds> drainsUntil = m_drainsUntil;
    lock.unlock();

    host.noteStandbys(roster.hasStandbys, roster.warning);
    if (drainsUntil)
        server.shutDown();
    if (drainsUntil && timeSinceBoot() > *drainsUntil)
        quit();
}

/// A change that was made through Belay goes to the other servers. Of one by hand they only learn that they differ.
Result<> Term::publishFiles(bool isEdit)
{
    m_files.refresh();
    if (!m_files.areUsable() || m_files.setup() == m_published.setup())
        return Done{};
    const bool hasOtherFiles = m_files.setup().files != m_published.setup().files;
    Result<> noted = m_lease.noteSetup(m_epoch, m_files.setup(),
                                       isEdit && hasOtherFiles ? m_files.editSince(m_published, m_key) : "");
    if (noted) {
        m_published = m_files;
        const std::scoped_lock lock(m_mutex);
        m_setup = m_files.setup();
    }
    return noted;
}

} // namespace belay
