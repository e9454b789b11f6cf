#pragma once

#include "app/sources/relational/drift.h"

namespace belay::relational {

/// A plan, and the session that it is to run in.
struct Job
{
    Session& session;
    const Deadline& deadline;
    const Script& script;
    int maxRows = 0;
    QStringList ignored; ///< The source's and the plan's.
    const SourceConfig& config;
};

/// Runs `work` in a transaction, again if another program was in the way, and rolls back what it has not committed.
void transact(Session& session, const Deadline& deadline, Attempt attempt, const std::function<void()>& work);

/// Runs the checks and the effects, or the undo, in the session's transaction. Rows that are written with the values
/// that they had are still among the changes, since a coarse clock would give them others at another time.
Trial runPlan(const Job& job);

/// A row that is deleted and inserted again under its key, as by REPLACE, has been updated, unless `staysApart`.
void joinReplacements(RowChanges& changes, const std::function<bool(const RowChange& inserted)>& staysApart);

void dropIdleRows(RowChanges& changes);

/// Both of those, which makes the rows of a trial those of a card.
void tidyRows(RowChanges& changes);

} // namespace belay::relational
