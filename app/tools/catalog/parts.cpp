#include "app/tools/catalog/parts.h"

#include "models/base/cell.h"
#include "models/base/text.h"

#include <algorithm>
#include <map>

namespace belay {
namespace {

using RowPlaces = std::multimap<std::pair<QString, Json>, std::size_t>;

QString rowInWords(const RowChange& whole)
{
    const RowChange row = withoutHiddenColumns(whole);
    const QString key = row.key.empty() ? QString() : ' ' + shortened(keyText(row.key), 80);
    return (row.op == RowOperation::Insert ? "new " : "") + row.table + key
        + (row.label.isEmpty() ? QString() : " (" + row.label + ')');
}

/// For each row that is referred to, the new rows that do so.
RowPlaces newReferrers(const RowChanges& changes)
{
    RowPlaces referrers;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        if (changes[index].op != RowOperation::Insert)
            continue;
        for (const RowReference& reference : changes[index].references) {
            if (const std::optional<RowName> parent = referredRow(changes[index], reference, Side::After))
                referrers.emplace(std::pair(parent->table, parent->key), index);
        }
    }
    return referrers;
}

Result<std::vector<std::size_t>> placesOf(const RowChanges& changes, const std::vector<RowName>& names)
{
    RowPlaces places;
    for (std::size_t index = 0; index < changes.size(); ++index)
        places.emplace(std::pair(changes[index].table, changes[index].key), index);
    std::vector<std::size_t> found;
    for (const RowName& name : names) {
        auto [place, end] = places.equal_range({name.table, name.key});
        if (place == end) {
            return Error{ErrorCode::Invalid,
                         QString(R"(The card has no row of "%1" with the key %2. Give "table" and "key" as its )"
                                 R"("changes" have them.)")
                             .arg(shortened(name.table, 80), shortened(toText(name.key), 200))};
        }
        for (; place != end; ++place) {
            if (changes[place->second].indirect) {
                return Error{ErrorCode::Invalid,
                             QString("A trigger or a foreign key changes %1. Leave out the row that sets it off.")
                                 .arg(rowInWords(changes[place->second]))};
            }
            found.push_back(place->second);
        }
    }
    return found;
}

} // namespace

Result<Cut> cutOut(RowChanges changes, const std::vector<RowName>& exclude)
{
    Result<std::vector<std::size_t>> named = placesOf(changes, exclude);
    if (!named)
        return named.error();
    const RowPlaces referrers = newReferrers(changes);
    std::vector<bool> isLeftOut(changes.size());
    for (std::vector<std::size_t> due = *std::move(named); !due.empty();) {
        const std::size_t index = due.back();
        due.pop_back();
        if (isLeftOut[index])
            continue;
        isLeftOut[index] = true;
        if (changes[index].op != RowOperation::Insert)
            continue;
        for (auto [child, end] = referrers.equal_range({changes[index].table, changes[index].key}); child != end;
             ++child)
            due.push_back(child->second);
    }
    Cut cut;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        if (!changes[index].indirect)
            (isLeftOut[index] ? cut.leftOut : cut.kept).push_back(std::move(changes[index]));
    }
    if (cut.kept.empty())
        return Error{ErrorCode::Invalid, "That leaves no row to change. Reject the card instead."};
    return cut;
}

Result<> checkSpared(const RowChanges& leftOut, const RowChanges& rest)
{
    std::map<std::pair<QString, Json>, const RowChange*> spared;
    for (const RowChange& row : leftOut) {
        if (row.op != RowOperation::Insert)
            spared[{row.table, row.key}] = &row;
    }
    for (const RowChange& row : rest) {
        const auto found = row.op == RowOperation::Insert ? spared.end() : spared.find({row.table, row.key});
        if (found == spared.end())
            continue;
        const RowChange& unwanted = *found->second;
        const QStringList columns = unwanted.op == RowOperation::Update ? changedColumns(unwanted) : QStringList();
        const auto isUnwanted = [&](const QString& column) {
            return columns.contains(column) && !unwanted.generated.contains(column);
        };
        if (row.op == RowOperation::Delete || std::ranges::any_of(changedColumns(row), isUnwanted)) {
            return Error{ErrorCode::Conflict,
                         QString("The other rows would still %1 %2, through a trigger or a foreign key. Leave out "
                                 "the row that sets that off too.")
                             .arg(row.op == RowOperation::Delete ? "delete" : "change", rowInWords(row))};
        }
    }
    return Done{};
}

QString omissionOf(const RowChanges& leftOut)
{
    constexpr std::size_t mostNamed = 25;
    QStringList names;
    for (std::size_t index = 0; index < std::min(leftOut.size(), mostNamed); ++index)
        names << rowInWords(leftOut[index]);
    const QString rest =
        leftOut.size() > mostNamed ? QString(" and %1 more").arg(leftOut.size() - mostNamed) : QString();
    return QString("left out %1: %2%3").arg(counted(std::ssize(leftOut), "row"), names.join(", "), rest);
}

} // namespace belay
