#include "models/presentation/json_difference.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

QString pathTo(const QString& path, const std::string& key)
{
    static const QRegularExpression plain(R"(\A\w+\z)");
    const QString name = exactText(key);
    if (!plain.match(name).hasMatch())
        return path + '[' + toText(name) + ']';
    return path.isEmpty() ? name : path + '.' + name;
}

void compareLeaves(const Json& before, const Json& after, const QString& path, std::vector<LeafChange>& found);

/// An item that is added or taken out moves all that follow it, so the common end is left aside.
void compareItems(const Json& before, const Json& after, const QString& path, std::vector<LeafChange>& found)
{
    std::size_t oldEnd = before.size();
    std::size_t newEnd = after.size();
    while (oldEnd > 0 && newEnd > 0 && before[oldEnd - 1] == after[newEnd - 1]) {
        --oldEnd;
        --newEnd;
    }
    for (std::size_t index = 0; index < std::max(oldEnd, newEnd); ++index) {
        const QString place = path + QString("[%1]").arg(index);
        if (index >= newEnd)
            found.push_back({place, std::make_optional(before[index]), std::nullopt});
        else if (index >= oldEnd)
            found.push_back({place, std::nullopt, std::make_optional(after[index])});
        else
            compareLeaves(before[index], after[index], place, found);
    }
}

void compareLeaves(const Json& before, const Json& after, const QString& path, std::vector<LeafChange>& found)
{
    if (before.is_array() && after.is_array())
        return compareItems(before, after, path, found);
    if (!before.is_object() || !after.is_object()) {
        if (before != after)
            found.push_back({path, std::make_optional(before), std::make_optional(after)});
        return;
    }
    for (const auto& item : before.items()) {
        if (const auto other = after.find(item.key()); other != after.end())
            compareLeaves(item.value(), *other, pathTo(path, item.key()), found);
        else
            found.push_back({pathTo(path, item.key()), std::make_optional(item.value()), std::nullopt});
    }
    for (const auto& item : after.items()) {
        if (!before.contains(item.key()))
            found.push_back({pathTo(path, item.key()), std::nullopt, std::make_optional(item.value())});
    }
}

} // namespace

std::optional<Json> documentIn(const Json& cell)
{
    if (!cell.is_string())
        return std::nullopt;
    static const QRegularExpression longNumber(R"(\d{20}|\.\d{16})");
    const auto& text = cell.get_ref<const std::string&>();
    if (!(text.starts_with('{') || text.starts_with('[')) || stringIn(cell).contains(longNumber))
        return std::nullopt;
    Result<Json> parsed = parseJson(QByteArrayView(text));
    if (!parsed)
        return std::nullopt;
    return std::make_optional(*std::move(parsed));
}

std::vector<LeafChange> leafChanges(const Json& before, const Json& after)
{
    std::vector<LeafChange> found;
    compareLeaves(before, after, {}, found);
    return found;
}

} // namespace belay
