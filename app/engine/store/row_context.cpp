#include "app/engine/store/row_context.h"

#include "app/engine/store/stored.h"
#include "models/base/cell.h"

#include <set>

namespace belay::store {
namespace {

/// Less would not pay for a row of its own in the store.
constexpr std::size_t smallestContext = 256;

struct RowContext
{
    Json cells; ///< Those that are the same before and after.
    // Of the whole row:
    QStringList columns;
    Json types;
    std::vector<RowReference> references;

    static void fields(auto& self, auto field)
    {
        field("cells", self.cells);
        field("columns", self.columns);
        field("types", self.types);
        field("references", self.references);
    }
};

std::size_t roughSizeOf(const Json& cell)
{
    constexpr std::size_t ofNumber = 8;
    if (cell.is_string())
        return cell.get_ref<const std::string&>().size();
    return cell.is_structured() ? static_cast<std::size_t>(toBytes(cell).size()) : ofNumber;
}

/// Those that `withOnlyColumns` would keep of the changed ones. None if the row is to stay whole.
std::optional<std::set<std::string>> essentialColumns(const RowChange& row)
{
    if (!row.before.is_object() || !row.after.is_object() || row.before.size() != row.after.size())
        return std::nullopt;
    std::set<std::string> essential;
    for (const QString& column : row.generated)
        essential.insert(column.toStdString());
    std::size_t unchangedBytes = 0;
    for (auto before = row.before.begin(), after = row.after.begin(); before != row.before.end(); ++before, ++after) {
        if (before.key() != after.key())
            return std::nullopt;
        if (identical(*before, *after))
            unchangedBytes += before.key().size() + roughSizeOf(*before);
        else
            essential.insert(before.key());
    }
    if (unchangedBytes < smallestContext)
        return std::nullopt;
    const auto isEssential = [&essential](const QString& column) { return essential.contains(column.toStdString()); };
    for (const RowReference& reference : row.references) {
        if (std::ranges::none_of(reference.columns, isEssential))
            continue;
        for (const QString& column : reference.columns)
            essential.insert(column.toStdString());
    }
    for (auto part = row.key.begin(); row.key.is_object() && part != row.key.end(); ++part)
        essential.insert(part.key());
    return essential;
}

} // namespace

QByteArray takeContext(RowChange& row)
{
    const std::optional<std::set<std::string>> essential = essentialColumns(row);
    if (!essential)
        return {};
    RowContext context{std::exchange(row.before, Json::object()), row.columns, std::exchange(row.types, Json::object()),
                       row.references};
    Json after = std::exchange(row.after, Json::object());
    for (const std::string& column : *essential) {
        if (!context.cells.contains(column))
            continue;
        row.before[column] = std::move(context.cells[column]);
        row.after[column] = std::move(after[column]);
        context.cells.erase(column);
        if (context.types.contains(column))
            row.types[column] = context.types[column];
    }
    const auto isLeftOut = [&essential](const QString& column) { return !essential->contains(column.toStdString()); };
    row.columns.removeIf(isLeftOut);
    std::erase_if(row.references,
                  [&](const RowReference& reference) { return std::ranges::any_of(reference.columns, isLeftOut); });
    return stored(context);
}

RowChange joinedRow(QByteArrayView parts)
{
    const Json both = readJson(parts);
    if (both.size() != 2)
        throw damaged("a changed row is not one record");
    auto row = decodedRecord<RowChange>(both[0]);
    if (both[1].is_null())
        return row;
    auto context = decodedRecord<RowContext>(both[1]);
    if (!context.cells.is_object() || !row.before.is_object() || !row.after.is_object())
        throw damaged("a changed row has a context that does not fit it");
    row.before.update(context.cells);
    row.after.update(context.cells);
    row.columns = std::move(context.columns);
    row.types = std::move(context.types);
    row.references = std::move(context.references);
    return row;
}

} // namespace belay::store
