#pragma once

#include "app/sources/sqlite/capture.h"

namespace belay::sqlite {

/// What the events come to for each row, leaving out the rows that end as they began. The order is by effect, with
/// its own rows before the indirect ones, then by table and by where the row is stored.
/// `setWhenRun` is by `RowEvent::row`. A new value in one of `copies` is marked hidden.
RowChanges netChanges(std::vector<RowEvent> events, const std::vector<std::set<int>>& setWhenRun,
                      const ColumnSet& copies);

} // namespace belay::sqlite
