#pragma once

#include "app/sources/relational/trial.h"

namespace belay::relational {

struct Rehearsed
{
    QString whyIrreversible;
    std::optional<std::set<std::pair<QString, QString>>> setByHand; ///< If a whole undo came to its end.
};

/// Finds out whether the changes that the transaction has just made could be undone, by taking them back.
Rehearsed rehearse(const Job& job, const RowChanges& changes);

} // namespace belay::relational
