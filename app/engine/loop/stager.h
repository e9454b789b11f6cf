#pragma once

#include "app/engine/loop/batch.h"
#include "app/engine/store/row_slices.h"

#include <list>

namespace belay {

/// Holds back each input that brings more rows than one commit should write, until they have been stored in slices.
/// Batches go in between. Rows that no commit then tells of, as after a crash or for a repeated proposal, are dropped.
class Stager
{
public:
    explicit Stager(Store& store) : m_store(store) { }

    /// For the thread that reports the input, so that the engine's need not free them.
    static void dropUnneededRows(Input& input);
    [[nodiscard]] static bool isNeededFor(const Input& input);

    /// `card` is the id for the card of a preview.
    void add(Arrival arrival, const ActionId& card, const State& live);

    [[nodiscard]] bool isWaiting() const { return !m_jobs.empty(); }
    /// Drops a slice of stray rows, and says whether there were any. None may be left before `writeSlice`.
    Result<bool> dropStrays();
    Result<> writeSlice(qint64 lastNumber);
    /// The oldest input, if all of its rows are stored.
    std::optional<Arrival> takeReady();
    /// Those that `isGivenUp` picks. They have lost their rows.
    std::vector<Arrival> takeIf(const std::function<bool(const Arrival&)>& isGivenUp);

private:
    struct Job
    {
        Job(Arrival held, ActionRows rows, QString source)
            : arrival(std::move(held)), slices(std::move(rows), std::move(source))
        { }

        Arrival arrival;
        store::RowSlices slices;
    };

    Store& m_store;
    std::list<Job> m_jobs;
    std::vector<std::weak_ptr<const RowsAhead>> m_handedOut; ///< Each lives for as long as it may still be committed.
    bool m_mayHaveStrays = true;
};

} // namespace belay
