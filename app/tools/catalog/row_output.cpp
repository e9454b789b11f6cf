#include "app/tools/catalog/row_output.h"

#include "models/base/text.h"
#include "models/records/filtered_rows.h"

#include <algorithm>

namespace belay {
namespace {

Json cellForModel(const Json& cell, qsizetype longestText)
{
    // Long enough for any key or digest, which a model needs whole to ask for it again.
    constexpr std::size_t longestWholeBlob = 128;
    constexpr std::size_t shownBytes = 16;
    constexpr qsizetype sizeOfMark = 40;
    if (cell.is_string() && std::ssize(cell.get_ref<const std::string&>()) > longestText + sizeOfMark) {
        const auto& bytes = cell.get_ref<const std::string&>();
        const auto characters = std::ranges::count_if(bytes, [](char byte) { return (byte & 0xC0) != 0x80; });
        if (characters <= longestText)
            return cell;
        const QString start =
            exactText(QByteArrayView(bytes.data(), std::min<qsizetype>(std::ssize(bytes), 4 * longestText)));
        return {{"text_start", startOf(start, longestText)}, {"characters", characters}};
    }
    const Json& blob = member(cell, cell.contains("text_bytes") ? "text_bytes" : "blob");
    if (!blob.is_string())
        return cell;
    const auto& hex = blob.get_ref<const std::string&>();
    if (hex.size() <= 2 * longestWholeBlob)
        return cell;
    return {{"blob_start", hex.substr(0, 2 * shownBytes)}, {"bytes", hex.size() / 2}};
}

/// The first rows, as many as fit.
Json rowsWithin(const std::vector<Json>& rows, qsizetype room, qsizetype longestText)
{
    Json kept = Json::array();
    for (const Json& row : rows) {
        Json cells = Json::array();
        for (const Json& cell : row)
            cells.push_back(cellForModel(cell, longestText));
        room -= toBytes(cells).size() + 1;
        if (room < 0)
            break;
        kept.push_back(std::move(cells));
    }
    return kept;
}

Json fittedRows(const std::vector<Json>& rows, qsizetype room)
{
    constexpr qsizetype shortest = 80;
    for (const qsizetype longest : {rows.size() == 1 ? 16'000 : 2'000, 2'000, 500, 200, int{shortest}}) {
        if (Json kept = rowsWithin(rows, room, longest); kept.size() == rows.size())
            return kept;
    }
    // Rows must go in any case, so those that stay keep more of their text.
    Json kept = rowsWithin(rows, room, 200);
    return kept.empty() ? rowsWithin(std::vector<Json>(1, rows.front()), maxResultBytes, shortest) : kept;
}

bool hasShortenedText(const Json& row)
{
    return std::any_of(row.begin(), row.end(), [](const Json& cell) { return cell.contains("text_start"); });
}

} // namespace

Json tableForModel(const Rows& rows, qsizetype room)
{
    Json kept = fittedRows(rows.rows, room);
    Json table = {
        {"columns", rows.columns}, {"cut", rows.cut || kept.size() < rows.rows.size()}, {"row_count", kept.size()}};
    QStringList notes;
    if (std::any_of(kept.begin(), kept.end(), hasShortenedText))
        notes << "Long text is shortened to its text_start. For more, ask for one row, or for a substr().";
    if (!rows.filtered.isEmpty()) {
        table["filtered"] = rows.filtered;
        notes << noteOnFiltered(rows.filtered) + " Say so with any count or total, and if you find nothing.";
    }
    if (!notes.isEmpty())
        table["note"] = notes.join(' ');
    table["rows"] = std::move(kept);
    return table;
}

Json objectForModel(const QStringList& columns, const Json& row, qsizetype room)
{
    const Json cells = fittedRows(std::vector<Json>(1, row), room).front();
    Json object = Json::object();
    for (qsizetype i = 0; i < columns.size(); ++i)
        object[columns[i].toStdString()] = cells.at(i);
    return object;
}

} // namespace belay
