#pragma once

#include "models/records/row_change.h"

namespace belay {

/// The rows of one table to which the same thing happens, and the columns that are worth showing of them.
struct ChangeGroup
{
    QString table;
    RowOperation op = RowOperation::Update;
    bool indirect = false;
    QStringList columns;
    std::vector<int> rows; ///< Places among the changes, in the order shown.
    int sortColumn = -1;   ///< 0 is the rows' names, and the `columns` follow.
    bool falling = false;
};

/// What deserves a second look comes first: the statements' own rows before those of triggers, deletions before the
/// rest, and in each group its unusual rows.
std::vector<ChangeGroup> groupChanges(const RowChanges& changes);

/// Puts the group's rows in the order that it asks for.
void orderRows(ChangeGroup& group, const RowChanges& changes);

} // namespace belay
