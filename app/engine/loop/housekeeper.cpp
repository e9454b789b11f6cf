#include "app/engine/loop/housekeeper.h"

#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"

namespace belay {
namespace {

using namespace std::chrono_literals;

// Long enough for whatever has arrived meanwhile to be decided first.
constexpr Milliseconds pauseBetweenSlices = 2ms;
constexpr Milliseconds lazySweepDelay = 1s;
constexpr Milliseconds patienceWithReaders = 5s;
constexpr Milliseconds pauseForReaders = 100ms;
constexpr Milliseconds pauseAfterFailedSweep = 10s;
constexpr Milliseconds longestLastSweep = 5s;
constexpr Milliseconds reviewInterval = 1h;

} // namespace

Housekeeper::Housekeeper(Parts parts, QObject* engine) : QObject(engine), m_parts(std::move(parts))
{
    m_timer.setSingleShot(true);
    // Queued, so that it goes behind a batch that is already waiting.
    connect(&m_timer, &QTimer::timeout, this, &Housekeeper::step, Qt::QueuedConnection);
}

void Housekeeper::sweep()
{
    m_timer.start(pauseBetweenSlices);
}

void Housekeeper::sweepLater()
{
    if (!m_timer.isActive())
        m_timer.start(lazySweepDelay);
}

void Housekeeper::awaitSweep(const QString& source, Callback<Done> done)
{
    m_failedSources.erase(source);
    m_patience.reset();
    m_waiters.push_back({source, std::move(done)});
    sweep();
}

void Housekeeper::review(const Retention& retention, Timestamp now)
{
    const bool isSame =
        retention.transcriptDays == m_retention.transcriptDays && retention.rowDays == m_retention.rowDays;
    if (!m_parts.isUnattended
        || (isSame && m_reviewedAt && now >= *m_reviewedAt && now < *m_reviewedAt + reviewInterval))
        return;
    m_retention = retention;
    m_reviewedAt = now;
    if (!needsReviews())
        return;
    m_failedSources.clear();
    if (retention.isSet())
        m_round = RetentionRound{retention, now};
    sweep();
}

bool Housekeeper::needsReviews() const
{
    return m_parts.isUnattended && (m_retention.isSet() || !m_failedSources.empty());
}

void Housekeeper::halt()
{
    m_isHalted = true;
    // Where only single commands run, no later engine would live long enough.
    if (!m_parts.isUnattended && m_timer.isActive()) {
        Result<bool> hasMore = true;
        for (const QDeadlineTimer end(longestLastSweep); hasMore && *hasMore && !end.hasExpired();)
            hasMore = guarded("a sweep", [this] { return m_parts.store.sweep(); });
    }
    m_timer.stop();
}

void Housekeeper::step()
{
    if (m_isHalted)
        return;
    const Result<bool> hasMore = guarded("a sweep", [this] { return m_parts.store.sweep(); });
    if (!hasMore)
        return retryAfter(hasMore.error());
    m_patience.reset();
    if (*hasMore)
        return sweep();
    answerWaiters(false);
    emptyReceipts();
    findWhatIsDue();
}

void Housekeeper::retryAfter(const Error& error)
{
    const bool isFirst = !m_patience;
    if (isFirst)
        m_patience.emplace(patienceWithReaders);
    if (error.code == ErrorCode::Conflict && !m_patience->hasExpired())
        return m_timer.start(pauseForReaders);
    if (isFirst || !m_waiters.empty())
        qCWarning(lcStore) << "What was removed is still in the store's files:" << error;
    m_timer.start(pauseAfterFailedSweep);
    for (const Waiter& waiter : std::exchange(m_waiters, {})) {
        waiter.done(Error{ErrorCode::Storage,
                          "It is removed, but traces of it are still in the store. Belay wipes them as soon as it can. "
                              + error.message});
    }
}

void Housekeeper::emptyReceipts()
{
    if (m_isEmptying || (!m_parts.isUnattended && m_waiters.empty()))
        return;
    const Result<FullReceipts> full = m_parts.store.fullReceipts();
    if (!full)
        return retryAfter(full.error());
    const auto next =
        std::ranges::find_if(*full, [this](const auto& each) { return !m_failedSources.contains(each.first); });
    if (next == full->end())
        return answerWaiters(true);

    const auto conclude = [this, source = next->first, ids = next->second](const Result<>& emptied) {
        m_isEmptying = false;
        if (m_isHalted)
            return;
        if (const Result<> noted = emptied ? m_parts.store.noteEmptied(source, ids) : emptied; !noted) {
            qCWarning(lcSources) << "Receipts in" << source << "were not emptied:" << noted.error();
            m_failedSources.insert_or_assign(source, noted.error());
        }
        sweep();
    };
    m_isEmptying = true;
    m_parts.workers.emptyReceipts(next->first, next->second, [this, conclude](const Result<>& emptied) {
        QMetaObject::invokeMethod(
            this, [conclude, emptied] { conclude(emptied); }, Qt::QueuedConnection);
    });
}

void Housekeeper::findWhatIsDue()
{
    if (!m_round || m_isLooking)
        return;
    const auto conclude = [this](const RetentionRound& round, const Result<RetentionDue>& due) {
        m_isLooking = false;
        // A review has begun another round meanwhile.
        if (m_round)
            return sweep();
        if (!due)
            qCWarning(lcStore) << "Retention has to wait:" << due.error();
        if (m_isHalted || !due || (due->sessions.empty() && due->actions.empty()))
            return;
        m_round = round;
        m_parts.report(*due);
    };
    m_isLooking = true;
    m_parts.readers.read([this, conclude, start = *std::exchange(m_round, std::nullopt)](History& history) {
        RetentionRound round = start;
        const Result<RetentionDue> due = guarded("retention", [&] { return history.nextDue(round); });
        QMetaObject::invokeMethod(
            this, [conclude, round, due] { conclude(round, due); }, Qt::QueuedConnection);
    });
}

void Housekeeper::answerWaiters(bool ofReceiptsToo)
{
    for (Waiter& waiter : std::exchange(m_waiters, {})) {
        const auto failed = m_failedSources.find(waiter.source);
        if (!waiter.source.isEmpty() && !ofReceiptsToo) {
            m_waiters.push_back(std::move(waiter));
        } else if (failed == m_failedSources.end()) {
            waiter.done(Done{});
        } else {
            waiter.done(Error{ErrorCode::Unavailable,
                              QString("It is erased from the store, but its receipt in %1 may still hold its rows. A "
                                      "server or a desktop tries again each hour. %2")
                                  .arg(waiter.source, failed->second.message)});
        }
    }
}

} // namespace belay
