#pragma once

#include "app/sources/postgres/connection.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace belay::postgres {

/// Looks, over a connection of its own, whether a transaction keeps another one waiting. One that ends quickly, as most
/// do, never needs that connection.
class Courtesy
{
public:
    /// Another transaction may wait for `patience`. Where Belay cannot look, as when a pool has no connection to spare,
    /// the transaction may go on for `blindTime`.
    Courtesy(const QString& url, const Deadline& deadline, qint64 process, Milliseconds patience,
             Milliseconds blindTime);

    /// Each look also runs this query, which gives true when the transaction has gone too far.
    void objectWhen(const QString& query, const Error& objection);

    /// Why the transaction should end now, if it should.
    [[nodiscard]] std::optional<Error> objection() const;

private:
    using Clock = std::chrono::steady_clock;

    void watch(const QString& url, const Deadline& deadline, qint64 process);
    void checkBounds(Connection& connection);

    Milliseconds m_patience;
    Milliseconds m_blindTime;
    std::atomic<Clock::time_point> m_lastLook = Clock::now();
    std::atomic<Clock::time_point> m_waitingSince = Clock::time_point::max();
    mutable std::mutex m_mutex;
    std::map<QString, Error> m_bounds; ///< By query.
    std::optional<Error> m_overstepped;
    std::jthread m_thread;
};

} // namespace belay::postgres
