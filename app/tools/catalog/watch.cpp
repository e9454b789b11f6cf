#include "app/tools/catalog/watch.h"

#include "app/tools/catalog/dashboards.h"
#include "models/base/text.h"

namespace belay {

Result<WidgetData> rowsOfWatch(const Catalog& catalog, const WatchQuery& watch)
{
    WidgetSpec table;
    table.query["sql"] = watch.sql;
    if (!watch.source.isEmpty())
        table.query["source"] = watch.source;
    Result<WidgetData> rows = readWidget(catalog, table);
    if (rows && rows->columns.isEmpty())
        return Error{ErrorCode::Invalid, "It has no first column to tell its rows apart by."};
    // The rows past the limit would seem to have left, and be new again whenever they moved up.
    if (rows && rows->cut) {
        return Error{ErrorCode::LimitExceeded,
                     QString("It gives more than the limit of %1, or too much data. Narrow it.")
                         .arg(counted(maxRowsForWidget, "row"))};
    }
    return rows;
}

} // namespace belay
