#pragma once

/// Rows as a model reads them. Cells are exact (see cell.h), but for long ones, which become {"blob_start", "bytes"}
/// or {"text_start", "characters"}.

#include "app/sources/source.h"

namespace belay {

/// Even as digits, that is below the 25,000 tokens that Claude Code takes from a tool.
constexpr qsizetype roomForResult = 40 * kibibyte;

/// {"columns", "cut", "row_count", "rows"}, under row-level security "filtered", and a "note" on that and on shortened
/// text. To fit in about `room` bytes, long cells are shortened first, and then rows after the first are left out.
/// The rows come last, so that an excerpt still holds the rest.
Json tableForModel(const Rows& rows, qsizetype room = roomForResult);

/// One row, as an object that maps columns to cells.
Json objectForModel(const QStringList& columns, const Json& row, qsizetype room);

} // namespace belay
