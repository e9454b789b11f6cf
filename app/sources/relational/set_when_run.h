#pragma once

/// Finds out which values of a preview are "set when run" by watching the database, never by reading its triggers.

#include "app/sources/relational/drift.h"

namespace belay::relational {

struct Agreement
{
    QString objection; ///< Why no card could show both trials. Empty if one can.
    bool hasTokens = false;
};

/// Marks in `trial` what `again` shows to vary.
Agreement markWhatVaries(const Layout& layout, Trial& trial, Trial& again);

/// Two trials in a row give a coarse clock no time to move, so this looks at the values of the times themselves.
class CoarseTimes
{
public:
    /// The times that the plan spells out are none of the clock's doing.
    explicit CoarseTimes(const Plan& plan);

    /// Marks those that are the time of the trial. True if others remain that may come from the date, as
    /// CURRENT_DATE + 7 does.
    bool markThePresent(Trial& trial) const;

    /// Marks those that a trial on the next day has moved by a day. Whatever else that one did is of no account.
    static void markWhatFollowsTheDate(const Layout& layout, Trial& trial, Trial& tomorrow);

private:
    std::set<qint64> m_spelt;
};

/// Marks the numbers that only a trigger moves, and the ids of a connection that a trigger logs.
void markCountersAndConnections(const Layout& layout, Trial& trial);

} // namespace belay::relational
