#pragma once

#include "app/programs/cli/terminal/line.h"
#include "models/protocol/queries.h"

#include <map>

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

/// A table, an operation, and whether it is indirect.
using RowKind = std::tuple<QString, RowOperation, bool>;
using UnreadRows = std::map<RowKind, qint64>;

constexpr qint64 briefRowsOfAKind = 30;

/// The rows' values before and after, in one block for each table and operation.
Diff renderDiff(const RowChanges& changes, ChangeSet set, Detail detail, UnreadRows unread = {});

} // namespace belay
