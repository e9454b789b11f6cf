#pragma once

/// A card less some of its rows.

#include "models/records/proposal.h"

namespace belay {

struct Cut
{
    RowChanges kept; ///< Without those of triggers and foreign keys, which follow by themselves.
    RowChanges leftOut;
};

/// A new row that refers to one that is left out goes with it. Fails if a name fits no row of the statements' own, or
/// if none would remain.
Result<Cut> cutOut(RowChanges changes, const std::vector<RowName>& exclude);

/// Fails if the rest does to a row that was left out what was not wanted there, as a cascade may.
Result<> checkSpared(const RowChanges& leftOut, const RowChanges& rest);

/// Such as "left out 2 rows: film 12 (ALIEN CENTER), film 731 (RIDGEMONT SUBMARINE)". It holds nothing hidden.
QString omissionOf(const RowChanges& leftOut);

} // namespace belay
