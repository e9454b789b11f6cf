#include "app/sources/postgres/courtesy.h"

#include "app/platform/logging/log.h"

#include <algorithm>
#include <condition_variable>

namespace belay::postgres {
namespace {

constexpr Milliseconds lookEvery(100);

/// False if it is told to stop first.
bool rest(const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, lookEvery, [] { return false; });
    return !stop.stop_requested();
}

} // namespace

Courtesy::Courtesy(const QString& url, const Deadline& deadline, qint64 process, Milliseconds patience,
                   Milliseconds blindTime)
    : m_patience(patience),
      m_blindTime(blindTime),
      m_thread([this, url, limit = deadline.limit, process](const std::stop_token& stop) {
          watch(url, {limit, stop}, process);
      })
{ }

void Courtesy::objectWhen(const QString& query, const Error& objection)
{
    const std::scoped_lock lock(m_mutex);
    m_bounds.emplace(query, objection);
}

std::optional<Error> Courtesy::objection() const
{
    const Clock::time_point now = Clock::now();
    if (now - m_patience > m_waitingSince.load()) {
        return Error{ErrorCode::Unavailable,
                     "Belay gave up, since it kept another program waiting for locked rows. Split the change, or try "
                     "again when those rows are less busy."};
    }
    if (now - m_blindTime > m_lastLook.load()) {
        return Error{ErrorCode::Unavailable,
                     "Belay gave up, since it got no second connection to see whether it kept another program "
                     "waiting. Split the change, or allow the role one more connection."};
    }
    const std::scoped_lock lock(m_mutex);
    return m_overstepped;
}

void Courtesy::checkBounds(Connection& connection)
{
    std::unique_lock lock(m_mutex);
    const std::map<QString, Error> bounds = m_bounds;
    lock.unlock();
    const auto broken = std::ranges::find_if(
        bounds, [&connection](const auto& bound) { return connection.value(bound.first) == Json(true); });
    lock.lock();
    if (broken != bounds.end())
        m_overstepped = broken->second;
}

void Courtesy::watch(const QString& url, const Deadline& deadline, qint64 process)
{
    constexpr auto waiting =
        "SELECT DISTINCT virtualtransaction FROM pg_locks WHERE NOT granted AND $1 = ANY (pg_blocking_pids(pid))";
    std::optional<Connection> connection;
    bool hasFailed = false;
    std::map<QString, Clock::time_point> waiters;
    while (rest(deadline.stop)) {
        try {
            if (!connection)
                connection.emplace(url, deadline);
            std::map<QString, Clock::time_point> still;
            Clock::time_point earliest = Clock::time_point::max();
            // A wait that is new may have begun right after the look before.
            for (const QString& waiter : connection->texts(waiting, Json::array({process}))) {
                still[waiter] = waiters.contains(waiter) ? waiters.at(waiter) : m_lastLook.load();
                earliest = std::min(earliest, still[waiter]);
            }
            waiters = std::move(still);
            m_waitingSince = earliest;
            m_lastLook = Clock::now();
            checkBounds(*connection);
        } catch (const Failure& failure) {
            if (!deadline.stop.stop_requested() && !std::exchange(hasFailed, true))
                qCWarning(lcSources) << "A preview cannot see whom it keeps waiting:" << failure.error;
            connection.reset();
        }
    }
}

} // namespace belay::postgres
