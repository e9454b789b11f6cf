#include "app/server/cluster/election.h"

#include "app/platform/logging/log.h"

namespace belay {
namespace {

constexpr int renewalPeriodMs = 250;
constexpr int lookPeriodMs = 100;
constexpr std::chrono::seconds meetingPeriod{1};
/// A connection that broke is simply made again.
constexpr std::chrono::seconds shortestOutage{1};
/// Time enough for every server to take in an edit and say so.
constexpr std::chrono::seconds shortestDisagreement{3};
/// So that a server whose engine cannot start leaves the lease to the others.
constexpr std::chrono::seconds restAfterFailure{2};

} // namespace

void Election::Spell::note(bool holds, Milliseconds at)
{
    m_since = holds ? std::optional(m_since.value_or(at)) : std::nullopt;
}

auto Election::ask(const auto& call) -> decltype(call())
{
    const Milliseconds asked = timeSinceBoot();
    m_lease.setPatience(m_leads ? std::max(m_term->remaining(), Milliseconds(1)) : Lease::usualPatience);
    auto answer = call();
    m_outage.note(!answer, asked);
    if (!answer)
        m_storeFailure = answer.error().message;
    return answer;
}

Election::Election(NodeOptions options, std::function<void(const Standing&)> report)
    : m_options(std::move(options)),
      m_report(std::move(report)),
      m_lease(m_options.store),
      m_files(m_options.host.workspace, m_options.host.environment),
      m_followedFiles(m_files.setup().files)
{
    setObjectName("lease");
}

Election::~Election()
{
    withdraw();
    wait();
}

Result<> Election::begin()
{
    const Result<ServersKey> key = ServersKey::of(m_options);
    if (!key)
        return key.error();
    m_key = *key;
    Result<> ready = m_lease.prepare();
    if (ready)
        start();
    return ready;
}

void Election::withdraw()
{
    m_isWithdrawn = true;
    m_nudges.release();
}

void Election::run()
{
    while (m_leads || !m_isWithdrawn) {
        if (m_leads)
            lead();
        else
            standBy();
        if (m_nudges.tryAcquire(1, m_leads ? renewalPeriodMs : lookPeriodMs))
            m_nudges.tryAcquire(m_nudges.available());
    }
    if (m_options.isServer() && m_standing.refusal.isEmpty())
        logIfFailed(lcServer(), "The other servers were not told of the stop:", m_lease.leave(m_options.name));
    m_term.reset();
}

void Election::lead()
{
    if (!m_term->holds())
        return stepDown();
    const Roster known = roster();
    m_term->heed(known);
    warn(known.warning);
    if (m_isWithdrawn || (!m_options.isServer() && anotherServerHas(m_term->setup())))
        m_term->retire(known.hasStandbys);

    QUrl address;
    if (const quint16 port = m_term->port(); port != 0) {
        address.setHost(m_options.peerHost);
        address.setPort(port);
        m_startFailure.clear();
    }
    // The store counts from when it gets the request, so this server's count always ends first.
    const Milliseconds deadline = timeSinceBoot() + Lease::duration;
    const Result<bool> renewed = ask([&] { return m_lease.renew(m_ownEpoch, address.authority(), m_term->told()); });
    if (renewed && !*renewed)
        return m_term->end({ErrorCode::Conflict, "Another has taken the lease."});
    if (renewed) {
        m_term->extend(deadline);
        m_lastHeld = timeSinceBoot();
    }

    const bool isEverywhere = m_options.peerAddress == QHostAddress::Any;
    address.setHost(isEverywhere ? "127.0.0.1" : m_options.peerAddress.toString());
    publish(address.port() > 0 ? Standing{m_ownEpoch, address, m_key.forRelays(m_ownEpoch), true}
                               : Standing{.leads = true});
    if (renewed)
        meetOthers();
}

void Election::stepDown()
{
    m_leads = false;
    m_disagreement.note(false);
    m_warning.clear();
    const std::optional<Error> failure = m_term->failure();
    m_term->end({});
    if (failure && m_term->port() == 0) {
        m_startFailure = failure->message;
        m_restsUntil = timeSinceBoot() + restAfterFailure;
        qCWarning(lcServer).noquote() << "This server cannot lead:" << failure->message;
    } else if (failure || !m_isWithdrawn) {
        qCWarning(lcServer).noquote() << "This server no longer leads:"
                                      << (failure ? failure->message : "Its lease ran out.");
    }
    publish({});
    // If this fails, the lease runs out by itself.
    std::ignore = ask([&] { return m_lease.release(m_ownEpoch, m_term->told()); });
}

void Election::standBy()
{
    if (m_term && m_term->isFinished())
        m_term.reset();
    const Result<LeaseState> lease = ask([&] { return m_lease.look(); });
    if (!lease)
        return publish(m_standing);
    const std::optional<LeaseState> before = std::exchange(m_lastSeen, *lease);
    const bool isAnothers = lease->isHeld && lease->epoch != m_ownEpoch;
    if (isAnothers)
        m_lastHeld = timeSinceBoot();
    if (isAnothers && before && before->until != lease->until)
        m_hasSeenLeader = true;
    if (isAnothers && !lease->address.isEmpty() && lease->epoch != m_standing.epoch)
        qCInfo(lcServer).noquote() << "This server stands by. The leader is" << lease->holder;

    const bool isLockedOut = isAnothers && !hasKeyOf(*lease);
    if (!isLockedOut)
        followEdits(*lease);
    const QString disagreement = isLockedOut
        ? "The leader has another OPERATOR_KEY, so no request can be passed on to it. Start both with the same one."
        : disagreementWith(*lease);
    m_disagreement.note(!disagreement.isEmpty());
    warn(m_disagreement.hasLasted(shortestDisagreement) ? disagreement : QString());

    Standing standing{.obstacle = disagreement};
    if (isLockedOut)
        standing.refusal = disagreement;
    else if (isAnothers && !lease->address.isEmpty())
        standing = {lease->epoch, urlWithAuthority("tls", lease->address), m_key.forRelays(lease->epoch)};
    else if (!m_options.isServer())
        standing.refusal = m_startFailure;
    publish(standing);
    meetOthers();
    if (!lease->isHeld && mayTake(*lease))
        take(*lease);
}

bool Election::hasKeyOf(const LeaseState& lease)
{
    // A server may have started in this folder since, and left its key.
    if (lease.keyMark != m_key.mark() && !m_options.isServer()) {
        if (const Result<ServersKey> key = ServersKey::of(m_options))
            m_key = *key;
    }
    return lease.keyMark == m_key.mark();
}

void Election::followEdits(const LeaseState& lease)
{
    // After the look at the lease, since the leader may share this folder, and writes its files first.
    if (!lease.isHeld || lease.setup != m_files.setup() || !m_metAt || timeSinceBoot() - *m_metAt > meetingPeriod)
        m_files.refresh();
    // Files that somebody has edited here are left alone.
    while (m_files.setup().files != lease.setup.files && m_files.setup().files == m_followedFiles) {
        const Result<QByteArray> edit = ask([&] { return m_lease.editAfter(m_followedFiles); });
        if (!edit || edit->isEmpty())
            return;
        const Result<> applied = m_files.apply(*edit, m_key);
        logIfFailed(lcConfig(), "A change that was made at the leader cannot be made here:", applied);
        m_followedFiles = applied ? m_files.setup().files : QString();
        if (applied)
            qCInfo(lcConfig) << "A change that was made at the leader has been made here too.";
    }
    if (m_files.setup().files == lease.setup.files)
        m_followedFiles = lease.setup.files;
}

QString Election::disagreementWith(const LeaseState& lease) const
{
    const QString rule = "This server disagrees about the configuration, and will not take over: ";
    if (!m_files.areUsable())
        return rule + R"(its belay.json cannot be used. "belay check" says why.)";
    if (lease.setup.files.isEmpty() || lease.setup == m_files.setup())
        return {};
    return rule
        + (lease.setup.files == m_files.setup().files ? "its sources are other databases than the last leader's."
                                                      : "its belay.json or its agents differ from the last leader's.")
        + " Make them the same, or stop every server and start this one first.";
}

/// Starting a server is somebody's decision, so its files then count, unless a server with the former ones is there.
bool Election::mayTake(const LeaseState& lease) const
{
    if (m_term || m_isWithdrawn || !m_metAt || !m_files.areUsable() || timeSinceBoot() < m_restsUntil)
        return false;
    const auto isLikeLastLeader = [&lease](const ServerNote& other) {
        return other.isPresent && other.keyMark == lease.keyMark && other.setup == lease.setup;
    };
    // With another key it would lock those out.
    if (lease.keyMark != m_key.mark() && std::ranges::any_of(m_others, isLikeLastLeader))
        return false;
    if (disagreementWith(lease).isEmpty())
        return m_options.isServer() || !anotherServerHas(lease.setup);
    return (!m_hasSeenLeader || lease.epoch == m_ownEpoch) && !anotherServerHas(lease.setup);
}

void Election::take(const LeaseState& lease)
{
    const Milliseconds deadline = timeSinceBoot() + Lease::duration;
    const Result<std::optional<LeaseState>> taken =
        ask([&] { return m_lease.take(lease.epoch, m_options.name, m_key.mark(), m_files.setup()); });
    if (!taken || !*taken)
        return;
    if (!disagreementWith(lease).isEmpty())
        qCWarning(lcConfig) << "This server's configuration differs from the last leader's, and counts from now on.";
    m_ownEpoch = (*taken)->epoch;
    m_leads = true;
    m_disagreement.note(false);
    m_warning.clear();
    qCInfo(lcServer) << "This server leads, in epoch" << m_ownEpoch;
    const bool isTakeover = m_lastHeld && timeSinceBoot() - *m_lastHeld < 2 * Lease::duration;
    m_term = std::make_unique<Term>(m_options, m_key, **taken, deadline, isTakeover, m_files,
                                    [this] { m_nudges.release(); });
    m_term->heed(roster());
    m_term->start();
}

void Election::meetOthers()
{
    if (m_metAt && timeSinceBoot() - *m_metAt <= meetingPeriod)
        return;
    m_files.refresh();
    if (m_leads && m_files.setup() == m_term->setup())
        m_followedFiles = m_files.setup().files;
    const ServerNote own{m_options.name, m_key.mark(), m_files.setup()};
    Result<std::vector<ServerNote>> others = ask([&] { return m_lease.meet(own, m_options.isServer()); });
    if (!others)
        return;
    m_others = *std::move(others);
    m_metAt = timeSinceBoot();
}

bool Election::anotherServerHas(const ServerSetup& setup) const
{
    return std::ranges::any_of(m_others,
                               [&setup](const ServerNote& other) { return other.isPresent && other.setup == setup; });
}

Roster Election::roster()
{
    Roster known;
    QStringList dissenters;
    QStringList lockedOut;
    for (const ServerNote& other : m_others) {
        known.hasStandbys = known.hasStandbys || other.isPresent;
        if (other.isPresent && other.keyMark != m_key.mark())
            lockedOut << other.name;
        else if (other.isPresent && other.setup != m_term->setup())
            dissenters << other.name;
    }
    m_disagreement.note(!dissenters.isEmpty() || !lockedOut.isEmpty());
    if (!m_disagreement.hasLasted(shortestDisagreement))
        return known;
    if (!lockedOut.isEmpty()) {
        known.warning =
            QString("These servers have another OPERATOR_KEY than the leader, and refuse every request: %1.")
                .arg(lockedOut.join(", "));
    } else {
        known.warning = QString("These servers disagree with the leader about the configuration, and will not take "
                                "over: %1. Their logs say why.")
                            .arg(dissenters.join(", "));
    }
    return known;
}

void Election::warn(const QString& warning)
{
    if (std::exchange(m_warning, warning) == warning)
        return;
    if (warning.isEmpty())
        qCInfo(lcConfig) << "The disagreement about the configuration is over.";
    else
        qCWarning(lcConfig).noquote() << warning;
}

void Election::publish(Standing standing)
{
    // Anybody may ask a server, so what the driver says of hosts and roles goes only to its log.
    const QString unreachable = "The store cannot be reached. Work goes on when it is back.";
    const bool wasOut = m_standing.refusal.startsWith(unreachable);
    const bool isOut = m_outage.hasLasted(shortestOutage);
    if (isOut)
        standing = {.refusal = m_options.isServer() ? unreachable : unreachable + ' ' + m_storeFailure};
    if (isOut && !wasOut)
        qCWarning(lcStore).noquote() << "Requests are refused until the store is back." << m_storeFailure;
    else if (wasOut && !isOut)
        qCInfo(lcStore) << "The store is back.";
    if (std::exchange(m_standing, standing) != standing)
        m_report(standing);
}

} // namespace belay
