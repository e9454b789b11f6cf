#pragma once

#include "app/programs/cli/terminal/line.h"
#include "models/protocol/queries.h"

namespace belay {

enum class Detail {
    Brief, ///< The first rows and the start of long values, to fit before a question.
    Full,
};

struct Diff
{
    Lines lines;
    bool isPartial = false; ///< Something was left out, which `Detail::Full` shows.
};

/// The rows' values before and after, in one block for each table and operation.
Diff renderDiff(const RowChanges& changes, ChangeSet set, Detail detail);

} // namespace belay
