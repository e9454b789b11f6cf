#include "models/items/change_groups.h"

#include "models/base/cell.h"
#include "models/items/widget_rows_model.h"

#include <QSet>

#include <map>

namespace belay {
namespace {

/// Who is meant comes before how much, and what the database fills in comes last.
QStringList columnsWorthShowing(const ChangeGroup& group, const RowChanges& changes)
{
    QStringList columns;
    QSet<QString> seen, written, given, referring, unusual;
    for (const int place : group.rows) {
        const RowChange& change = changes[static_cast<std::size_t>(place)];
        const QStringList changed = changedColumns(change);
        const Json& values = change.op == RowOperation::Delete ? change.before : change.after;
        for (const QString& column : change.columns) {
            const bool refers = referenceIn(change, column) != nullptr;
            const bool isGenerated = change.generated.contains(column);
            const bool isInName = change.op == RowOperation::Delete && change.key.size() == 1
                && change.key.contains(column.toStdString());
            if (!refers && (isInName || !changed.contains(column)))
                continue;
            if (!seen.contains(column))
                columns << column;
            seen << column;
            if (refers)
                referring << column;
            if (changed.contains(column))
                written << column;
            if (!isGenerated && (change.op == RowOperation::Update || !cellAt(values, column).is_null()))
                given << column;
            if (change.unusual.contains(column))
                unusual << column;
        }
    }
    const auto rank = [&](const QString& column) {
        return std::tuple(!unusual.contains(column), !given.contains(column), !written.contains(column),
                          !referring.contains(column));
    };
    std::stable_sort(columns.begin(), columns.end(),
                     [&rank](const QString& left, const QString& right) { return rank(left) < rank(right); });
    return columns;
}

Json orderKeyOf(const RowChange& change, const QString& column)
{
    if (column.isEmpty())
        return Json::array({sortKeyOf(change.label), change.key});
    const bool isGone = change.op == RowOperation::Delete;
    const RowReference* reference = referenceIn(change, column);
    const QString label = !reference ? QString() : isGone ? reference->before : reference->after;
    return Json::array({sortKeyOf(label), sortKeyOf(cellAt(isGone ? change.before : change.after, column))});
}

} // namespace

std::vector<ChangeGroup> groupChanges(const RowChanges& changes)
{
    std::vector<ChangeGroup> groups;
    std::map<std::tuple<QString, RowOperation, bool>, std::size_t> places;
    int row = 0;
    for (const RowChange& change : changes) {
        const auto [place, isNew] = places.try_emplace({change.table, change.op, change.indirect}, groups.size());
        if (isNew)
            groups.push_back({change.table, change.op, change.indirect});
        groups[place->second].rows.push_back(row++);
    }
    for (ChangeGroup& group : groups) {
        group.columns = columnsWorthShowing(group, changes);
        orderRows(group, changes);
    }
    const auto rank = [](const ChangeGroup& group) {
        return std::pair(group.indirect, group.op != RowOperation::Delete);
    };
    std::stable_sort(groups.begin(), groups.end(),
                     [&rank](const ChangeGroup& left, const ChangeGroup& right) { return rank(left) < rank(right); });
    return groups;
}

void orderRows(ChangeGroup& group, const RowChanges& changes)
{
    const auto changeOf = [&changes](int place) -> const RowChange& {
        return changes[static_cast<std::size_t>(place)];
    };
    std::ranges::sort(group.rows);
    if (group.sortColumn < 0) {
        std::stable_partition(group.rows.begin(), group.rows.end(),
                              [&changeOf](int place) { return !changeOf(place).unusual.isEmpty(); });
        return;
    }
    std::vector<std::pair<Json, int>> keyed;
    keyed.reserve(group.rows.size());
    for (const int place : group.rows)
        keyed.emplace_back(orderKeyOf(changeOf(place), group.columns.value(group.sortColumn - 1)), place);
    std::stable_sort(keyed.begin(), keyed.end(), [&group](const auto& left, const auto& right) {
        return group.falling ? right.first < left.first : left.first < right.first;
    });
    std::ranges::transform(keyed, group.rows.begin(), &std::pair<Json, int>::second);
}

} // namespace belay
