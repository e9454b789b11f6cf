#pragma once

#include "models/records/row_change.h"

#include <algorithm>

namespace belay {

/// Visits the rows that a change is about: those that it writes itself or, if there are none, those of its triggers.
/// They lack their hidden columns, since a proposer could test guesses at a hidden value by what is made of them.
void forEachOwnRow(const RowChanges& changes, const auto& visit)
{
    const bool hasDirect = !std::ranges::all_of(changes, &RowChange::indirect);
    for (const RowChange& change : changes) {
        if (!change.indirect || !hasDirect)
            change.hidden.isEmpty() ? visit(change) : visit(withoutHiddenColumns(change));
    }
}

} // namespace belay
