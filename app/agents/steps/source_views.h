#pragma once

/// Catalogs whose sources can be given up on, so that no tool needs to know how.

#include "app/tools/catalog/catalog.h"

#include <QThreadPool>

#include <mutex>

namespace belay {

/// For a pool whose work is limited before it gets there.
constexpr int unboundedThreads = 100'000;

Error calledOff();

/// Hears of a call that failed through its source's fault, and not through that of the request.
using SourceFailed = std::function<void(const QString& source, ErrorCode code)>;

/// After `stop` no call reaches a source, and a read or a preview that is under way ends.
Catalog supervised(const Catalog& catalog, const std::stop_token& stop, const SourceFailed& failed);

/// Lets one hung source cost a list of all sources only a moment. Any thread may use it.
class Surveys
{
public:
    Surveys();

    /// A source that is slow to describe itself goes on doing so, and meanwhile gives its answer of the time before.
    Catalog viewOf(const Catalog& catalog);

    struct Answers;

private:
    std::mutex m_mutex;
    std::map<std::weak_ptr<Source>, std::shared_ptr<Answers>, std::owner_less<>> m_answers;
    QThreadPool m_threads;
};

} // namespace belay
