#pragma once

/// SQLite's date and time functions give NULL for a modifier or a format that they do not know, such as one that a
/// later version added.

#include "app/sources/relational/tokens.h"
#include "app/sources/sqlite/database.h"

namespace belay::sqlite {

/// The first such call whose argument is a string or one of `values`, as in "datetime() with 'subsec'". Empty if none.
QString unknownTimeCall(Database& database, Tokens sql, const Json& values = {});

/// The refusal of `call` in `owner`, as in "The trigger touch".
QString wouldGiveNull(const QString& owner, const QString& call);

} // namespace belay::sqlite
