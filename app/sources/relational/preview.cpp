#include "app/sources/relational/preview.h"

#include "app/sources/relational/annotation.h"
#include "app/sources/relational/rehearsal.h"
#include "app/sources/relational/set_when_run.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// Enough to see nearly every toss of a coin.
constexpr int mostTrialsByChance = 12;

/// With nobody else writing, the triggers gave these their old values. So if at the real undo they give others, that
/// is because of other people's work, as with a highest bid or a status that follows from a sum.
void markWhatTriggersRestore(RowChanges& changes, const std::set<std::pair<QString, QString>>& setByHand)
{
    for (RowChange& change : changes) {
        for (const QString& column :
             change.indirect&& change.op == RowOperation::Update ? changedColumns(change) : QStringList()) {
            if (!change.generated.contains(column) && !setByHand.contains({change.table, column}))
                change.leftToTriggers << column;
        }
    }
}

class Previewer
{
public:
    explicit Previewer(const Job& job) : m_job(job) { }

    Preview run()
    {
        Trial trial = next(Rehearsal::IfLast);
        if (trial.preview.changes.empty())
            refuseIdle();
        if (trial.circumstances.mayVary)
            trial = withWhatVaries(std::move(trial));
        tidyRows(trial.preview.changes);
        if (trial.preview.changes.empty())
            refuseIdle();
        markCountersAndConnections(m_job.session.layout(), trial);
        trial.preview.whyIrreversible = m_rehearsed.whyIrreversible;
        if (m_rehearsed.setByHand)
            markWhatTriggersRestore(trial.preview.changes, *m_rehearsed.setByHand);
        return std::move(trial.preview);
    }

private:
    /// A rehearsal may use up the time, so it belongs to a trial that is likely the last.
    enum class Rehearsal { No, IfLast, Yes };

    [[noreturn]] void refuseIdle() const
    {
        fail(ErrorCode::Invalid, (changesNothing + (' ' + m_job.session.noteOnUnseenRows())).trimmed());
    }

    Trial next(Rehearsal rehearsal, bool isTomorrow = false)
    {
        Trial trial;
        transact(m_job.session, m_job.deadline, {&m_job.script, m_trials++, isTomorrow}, [&] {
            trial = runPlan(m_job);
            // Only a trial that may be rehearsed may become the card.
            if (rehearsal != Rehearsal::No)
                annotate(m_job, trial.preview);
            if (rehearsal == Rehearsal::Yes || (rehearsal == Rehearsal::IfLast && !trial.circumstances.mayVary))
                m_rehearsed = rehearse(m_job, trial.preview.changes);
        });
        return trial;
    }

    void markCoarseTimes(Trial& trial)
    {
        if (!CoarseTimes(m_job.script.plan).markThePresent(trial))
            return;
        try {
            Trial tomorrow = next(Rehearsal::No, true);
            CoarseTimes::markWhatFollowsTheDate(m_job.session.layout(), trial, tomorrow);
        } catch (const Failure& failure) {
            // What holds today need not hold tomorrow.
            const ErrorCode code = failure.error.code;
            if (code == ErrorCode::Timeout || code == ErrorCode::Unavailable || m_job.deadline.hasPassed())
                throw;
        }
    }

    Trial second()
    {
        try {
            return next(Rehearsal::Yes);
        } catch (const Failure& failure) {
            if (!failure.isConstraint())
                throw;
            fail(ErrorCode::Refused,
                 "It worked in one trial but not in the next, in which new rows had other ids. To refer to a new row, "
                 "end its INSERT with RETURNING id AS name, and then write :name. "
                     + failure.error.message);
        }
    }

    Trial withWhatVaries(Trial trial)
    {
        markCoarseTimes(trial);
        Trial again = second();
        Agreement agreement = markWhatVaries(m_job.session.layout(), trial, again);
        if (!agreement.objection.isEmpty()) {
            // Another program may have written between the two.
            trial = std::move(again);
            markCoarseTimes(trial);
            again = next(Rehearsal::No);
            agreement = markWhatVaries(m_job.session.layout(), trial, again);
        }
        // A random value that shows nowhere may have made a choice, which two trials can make alike.
        const auto affordable = m_job.maxRows / std::max<qsizetype>(std::ssize(trial.preview.changes), 1);
        while (agreement.objection.isEmpty() && trial.circumstances.drewRandom && !agreement.hasTokens
               && m_trials < std::min<qsizetype>(mostTrialsByChance, affordable)) {
            again = next(Rehearsal::No);
            agreement = markWhatVaries(m_job.session.layout(), trial, again);
        }
        if (!agreement.objection.isEmpty())
            fail(ErrorCode::Refused, agreement.objection);
        return trial;
    }

    const Job& m_job;
    int m_trials = 0;
    Rehearsed m_rehearsed;
};

} // namespace

Preview previewOf(const Job& job)
{
    return Previewer(job).run();
}

} // namespace belay::relational
