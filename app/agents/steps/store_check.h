#pragma once

#include "app/agents/steps/live_configuration.h"
#include "app/engine/store/history_readers.h"
#include "app/engine/store/lineage.h"

#include <condition_variable>
#include <thread>

namespace belay {

/// Looks in the sources' receipts for actions of this workspace that its store does not know to have run. Any thread
/// may use it.
class StoreCheck
{
public:
    using Report = std::function<void(StoreChecked)>;

    explicit StoreCheck(HistoryReaders& readers) : m_readers(readers) { }

    /// Asks every source, each on a thread of its own, and reports what is known once they have answered. One that is
    /// slow is reported later, unless the store is a backup. Clients wait for a takeover, and the store was in use a
    /// moment before it, so only the latest receipts are read then.
    void begin(const std::shared_ptr<const Toolkit>& toolkit, Lineage lineage, bool isTakeover, Report report);

    /// Fails unless the source's receipts have been seen, and held no news just now. It blocks to try them again.
    Result<> clear(const Catalog& catalog, const QString& source);

    void finish() { m_threads.clear(); }

private:
    struct Progress
    {
        std::mutex asking;
        bool hadNews = false;
    };

    Result<> ask(const Catalog::Entry& entry);
    Result<std::vector<LaterOutcome>> runsMissedOn(const Catalog::Entry& entry);
    bool isUnchecked(const QString& source);

    HistoryReaders& m_readers;
    Lineage m_lineage;
    Milliseconds m_margin{0}; ///< Receipts are read from this long before the lineage's `since`.
    Report m_report;
    std::map<QString, Progress> m_progress; ///< Its keys do not change after `begin`.

    std::mutex m_mutex;
    std::condition_variable m_answered;
    QStringList m_unchecked;
    std::size_t m_answers = 0;
    std::optional<StoreChecked> m_gathered; ///< While `begin` waits.

    std::vector<std::jthread> m_threads; ///< Last, so that they end before what they use.
};

} // namespace belay
