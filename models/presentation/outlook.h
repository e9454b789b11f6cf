#pragma once

/// What a previewed row says beyond its values, in the terminal and the window alike.

#include "models/presentation/movement.h"
#include "models/records/row_change.h"

namespace belay {

/// What a previewed row promises for a column, where that is not the value in its `after`.
struct Outlook
{
    enum Kind { Value, SetWhenRun, NewRow, Moves };

    Kind kind = Value;
    QString table; ///< Of the new row.
    Movement movement;
};

Outlook outlookFor(const RowChange& change, const QString& column);

/// Whether a cell's text could be taken for the words of an outlook.
bool readsAsOutlook(const QString& text);

} // namespace belay
