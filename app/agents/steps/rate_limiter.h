#pragma once

#include "models/base/timestamp.h"

#include <QString>

#include <deque>
#include <map>
#include <mutex>

namespace belay {

/// Spaces out the model calls of each agent of the registry, whichever session and thread they are for. First come,
/// first served. Any thread may use it, and it never waits: it says how long to.
class RateLimiter
{
public:
    using Clock = std::chrono::steady_clock;

    /// A place in an agent's queue. It is given up on destruction, so a cancelled call costs the others nothing.
    class Place
    {
    public:
        Place(RateLimiter& limiter, QString agent, double requestsPerMinute);
        ~Place();
        Q_DISABLE_COPY_MOVE(Place)

        /// Empty if the call may start, which counts it; destroy the place then. Otherwise, when to ask again.
        std::optional<Milliseconds> tryToStart(Clock::time_point now);

    private:
        RateLimiter& m_limiter;
        QString m_agent;
        Clock::duration m_gap;
        qint64 m_ticket = 0;
    };

private:
    struct Queue
    {
        std::deque<qint64> tickets; ///< Rising.
        std::optional<Clock::time_point> lastStart;
    };

    std::mutex m_mutex;
    std::map<QString, Queue> m_queues;
    qint64 m_lastTicket = 0;
};

} // namespace belay
