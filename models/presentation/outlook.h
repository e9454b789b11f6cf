#pragma once

/// What a card says beyond its values, in the terminal and the window alike.

#include "models/presentation/movement.h"
#include "models/records/action.h"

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

/// Whether the action can be undone, or why not. Empty where the question does not arise.
QString undoOutlook(const Action& action);

/// Whether its card offers to go on without the columns that others changed.
bool offersIgnoring(const Action& action);

} // namespace belay
