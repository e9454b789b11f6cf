#pragma once

#include "models/records/row_change.h"

namespace belay {

/// What a title says of the rows that the statements themselves change. Its proposer sees it, so nothing in it comes
/// from a hidden column.
struct RowGist
{
    qint64 rows = 0;
    RowChange first;
    bool hasOneOperation = true;
    bool setsOneValue = true;
    QStringList tables;
    QStringList columns;
};

RowGist gistOf(const RowChanges& changes);

} // namespace belay
