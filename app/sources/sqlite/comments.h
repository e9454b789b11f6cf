#pragma once

#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// SQLite has no COMMENT ON, but keeps the comments inside a CREATE statement. One that follows a column on its line
/// is about that column, and one on a line of its own is about the next. Call it once columns are hidden, since a
/// comment that could be about one of those is left out.
void readComments(Table& table);

} // namespace belay::sqlite
