#pragma once

#include "app/sources/relational/undo_goals.h"

namespace belay::relational {

/// Takes back `written` in the session's transaction, with triggers and foreign keys at work: it inverts the
/// statements' own rows, sees what the triggers then did, and writes the difference until there is none. Gives the net
/// changes, or fails with a conflict that names a row. They are divisible unless it had to correct a trigger's work.
Preview undo(const Job& job, const RowChanges& written);

/// The same for what the transaction has only just written. Gives the columns that Belay had to write itself, each with
/// its table.
std::set<std::pair<QString, QString>> rehearseUndo(const Job& job, const RowChanges& written);

} // namespace belay::relational
