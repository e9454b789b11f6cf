#include "app/engine/store/history_readers.h"

namespace belay {

HistoryReaders::HistoryReaders(const Store& store) : m_store(store)
{
    m_threads.setObjectName("readers");
    m_threads.setMaxThreadCount(4);
}

void HistoryReaders::read(std::function<void(History&)> work)
{
    m_threads.start([this, work = std::move(work)] { readHere(work); });
}

void HistoryReaders::readHere(const std::function<void(History&)>& work)
{
    std::unique_ptr<History> history = borrow();
    work(*history);
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(history));
}

void HistoryReaders::finish()
{
    m_threads.clear();
    m_threads.waitForDone();
}

std::unique_ptr<History> HistoryReaders::borrow()
{
    const std::scoped_lock lock(m_mutex);
    if (m_idle.empty())
        return m_store.openHistory();
    std::unique_ptr<History> history = std::move(m_idle.back());
    m_idle.pop_back();
    return history;
}

} // namespace belay
