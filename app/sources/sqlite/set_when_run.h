#pragma once

#include "app/sources/sqlite/capture.h"
#include "app/sources/sqlite/writes.h"

namespace belay::sqlite {

/// For each `RowEvent::row`, the columns whose final value is "set when run". `writes` has an entry for each effect.
///
/// It goes by the SQL that gave each value rather than by running twice, so a clock that has not moved since the
/// row was last written, or two random values that happen to agree, give the same answer as any others.
std::vector<std::set<int>> findSetWhenRun(const std::vector<RowEvent>& events,
                                          const std::vector<std::vector<Write>>& writes, const Json& parameters);

} // namespace belay::sqlite
