#pragma once

#include "app/engine/loop/adapters.h"
#include "app/engine/store/history_readers.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace belay {

/// Finishes what commits have removed, in the store and in the sources' receipts, and finds what `retention` no longer
/// keeps. It works on the engine's thread, one short piece at a time, so batches go in between. What is left to do is
/// in the store, so the next engine continues it.
class Housekeeper : public QObject
{
public:
    struct Parts
    {
        Store& store;
        HistoryReaders& readers;
        Workers& workers;
        std::function<void(RetentionDue)> report; ///< Call `sweep` once that has been decided.
        /// If not, it leaves retention alone, and goes to a source only for a caller who waits.
        bool isUnattended = true;
    };

    Housekeeper(Parts parts, QObject* engine);

    void sweep();
    /// For what nobody waits for, which can then share one sweep.
    void sweepLater();
    /// Calls `done` once no trace is left in the store, nor in the receipts of `source` if that is given.
    void awaitSweep(const QString& source, Callback<Done> done);

    /// Looks for what is due each hour, and at once if the setting has changed.
    void review(const Retention& retention, Timestamp now);
    /// Whether `review` should be called though nothing else happens.
    [[nodiscard]] bool needsReviews() const;

    void halt();

private:
    struct Waiter
    {
        QString source;
        Callback<Done> done;
    };

    void step();
    void retryAfter(const Error& error);
    void emptyReceipts();
    void findWhatIsDue();
    void answerWaiters(bool ofReceiptsToo);

    Parts m_parts;
    QTimer m_timer{this};
    std::vector<Waiter> m_waiters;
    std::optional<QDeadlineTimer> m_patience; ///< While a reader is in the way.
    bool m_isHalted = false;

    bool m_isEmptying = false;
    std::map<QString, Error> m_failedSources; ///< They are left alone until the next review.

    Retention m_retention;
    std::optional<Timestamp> m_reviewedAt;
    std::optional<RetentionRound> m_round; ///< Where to look on once the sweep has caught up.
    bool m_isLooking = false;
};

} // namespace belay
