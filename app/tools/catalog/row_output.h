#pragma once

/// Rows as a model reads them. Cells are exact (see cell.h), but for a long blob, which is {"blob_start", "bytes"}.

#include "app/sources/source.h"

namespace belay {

/// {"columns", "cut", "row_count", "rows"}, and under row-level security "filtered" and a "note".
/// The rows come last, so that an excerpt still holds the rest.
Json tableForModel(const Rows& rows);

/// One row, as an object that maps columns to cells.
Json objectForModel(const QStringList& columns, const Json& row);

} // namespace belay
