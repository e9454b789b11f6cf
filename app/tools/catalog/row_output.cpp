#include "app/tools/catalog/row_output.h"

#include "models/records/filtered_rows.h"

namespace belay {
namespace {

Json cellForModel(const Json& cell)
{
    // Long enough for any key or digest, which a model needs whole to ask for it again.
    constexpr std::size_t longestWholeBlob = 128;
    constexpr std::size_t shownBytes = 16;
    const Json& blob = member(cell, "blob");
    if (!blob.is_string())
        return cell;
    const auto& hex = blob.get_ref<const std::string&>();
    if (hex.size() <= 2 * longestWholeBlob)
        return cell;
    return {{"blob_start", hex.substr(0, 2 * shownBytes)}, {"bytes", hex.size() / 2}};
}

} // namespace

Json tableForModel(const Rows& rows)
{
    Json table = {{"columns", rows.columns}, {"cut", rows.cut}, {"row_count", rows.rows.size()}};
    if (!rows.filtered.isEmpty()) {
        table["filtered"] = rows.filtered;
        table["note"] = noteOnFiltered(rows.filtered) + " Say so with any count or total, and if you find nothing.";
    }
    Json& list = table["rows"] = Json::array();
    for (const Json& row : rows.rows) {
        Json& cells = list.emplace_back(Json::array());
        for (const Json& cell : row)
            cells.push_back(cellForModel(cell));
    }
    return table;
}

Json objectForModel(const QStringList& columns, const Json& row)
{
    Json object = Json::object();
    for (qsizetype i = 0; i < columns.size(); ++i)
        object[columns[i].toStdString()] = cellForModel(row.at(i));
    return object;
}

} // namespace belay
