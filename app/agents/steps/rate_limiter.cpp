#include "app/agents/steps/rate_limiter.h"

#include <algorithm>

namespace belay {

RateLimiter::Place::Place(RateLimiter& limiter, QString agent, double requestsPerMinute)
    : m_limiter(limiter),
      m_agent(std::move(agent)),
      m_gap(std::chrono::round<Clock::duration>(std::chrono::duration<double>(60 / requestsPerMinute)))
{
    const std::scoped_lock lock(m_limiter.m_mutex);
    m_ticket = ++m_limiter.m_lastTicket;
    m_limiter.m_queues[m_agent].tickets.push_back(m_ticket);
}

RateLimiter::Place::~Place()
{
    const std::scoped_lock lock(m_limiter.m_mutex);
    std::deque<qint64>& tickets = m_limiter.m_queues[m_agent].tickets;
    tickets.erase(std::ranges::lower_bound(tickets, m_ticket));
}

std::optional<Milliseconds> RateLimiter::Place::tryToStart(Clock::time_point now)
{
    const std::scoped_lock lock(m_limiter.m_mutex);
    Queue& queue = m_limiter.m_queues[m_agent];
    const auto ahead = std::ranges::lower_bound(queue.tickets, m_ticket) - queue.tickets.begin();
    const Clock::time_point free = queue.lastStart ? std::max(now, *queue.lastStart + m_gap) : now;
    if (ahead == 0 && free == now) {
        queue.lastStart = now;
        return std::nullopt;
    }
    // Those ahead may be cancelled, so a long wait is only an estimate.
    constexpr Milliseconds longestNap = std::chrono::seconds(1);
    return std::min(std::chrono::ceil<Milliseconds>(free - now + ahead * m_gap), longestNap);
}

} // namespace belay
