#include "models/items/result_table.h"

namespace belay {

std::optional<WidgetData> tableIn(const QString& result)
{
    const Result<Json> json = parseJson(result.toUtf8());
    if (!json)
        return std::nullopt;
    const Json& columns = member(*json, "columns");
    const Json& rows = member(*json, "rows");
    const auto fits = [&columns](const Json& row) { return row.is_array() && row.size() == columns.size(); };
    if (!columns.is_array() || columns.empty() || !rows.is_array() || !std::all_of(rows.begin(), rows.end(), fits))
        return std::nullopt;
    WidgetData table{.rows = std::vector<Json>(rows.begin(), rows.end()), .cut = member(*json, "cut") == true};
    for (const Json& name : columns)
        table.columns << stringIn(name);
    for (const Json& name : member(*json, "filtered"))
        table.filtered << stringIn(name);
    return table;
}

} // namespace belay
