#include "app/sources/sqlite/lingering.h"

namespace belay::sqlite {
namespace {

constexpr Milliseconds lingerTime(100);

} // namespace

Lingering::~Lingering()
{
    const std::scoped_lock lock(m_mutex);
    m_closingTime = {};
    m_ending.notify_one();
}

std::unique_ptr<Lease> Lingering::take(Database::Mode mode, const Deadline& deadline)
{
    std::unique_lock lock(m_mutex);
    auto& idle = m_idle[mode];
    if (idle.empty())
        return nullptr;
    std::unique_ptr<Lease> lease = std::move(idle.back());
    idle.pop_back();
    lock.unlock();
    return lease->database.beginCall(deadline) ? std::move(lease) : nullptr;
}

void Lingering::keep(std::unique_ptr<Lease> lease)
{
    if (!lease || !lease->database.rollBack())
        return;
    const std::scoped_lock lock(m_mutex);
    auto& idle = m_idle[lease->mode];
    idle.push_back(std::move(lease));
    m_closingTime = std::chrono::steady_clock::now() + lingerTime;
    if (!std::exchange(m_watched, true))
        m_closer.start([this] { closeWhenQuiet(); });
}

void Lingering::closeWhenQuiet()
{
    std::unique_lock lock(m_mutex);
    while (std::chrono::steady_clock::now() < m_closingTime)
        m_ending.wait_for(lock, m_closingTime - std::chrono::steady_clock::now());
    // The writer goes last, since only it can fold the log into the file and remove it.
    m_idle.erase(Database::Mode::ReadOnly);
    m_idle.clear();
    m_watched = false;
}

} // namespace belay::sqlite
