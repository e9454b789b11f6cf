#pragma once

#include "app/engine/store/store.h"

#include <QThreadPool>

#include <mutex>

namespace belay {

/// Threads that read the store, so that a long page never holds up a commit.
class HistoryReaders
{
public:
    explicit HistoryReaders(const Store& store);

    /// Runs `work` on a reader's thread. Any thread may call this.
    void read(std::function<void(History&)> work);
    /// Runs it on the calling thread, which must be one that may block.
    void readHere(const std::function<void(History&)>& work);

    /// Drops the work that has not begun, and waits for the rest.
    void finish();

private:
    std::unique_ptr<History> borrow();

    const Store& m_store;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<History>> m_idle;
    QThreadPool m_threads; ///< Last, so that its work ends before what that uses.
};

} // namespace belay
