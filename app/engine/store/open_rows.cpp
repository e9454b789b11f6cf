#include "app/engine/store/open_rows.h"

#include "models/base/digest.h"

namespace belay::store {
namespace {

/// A new row whose key the database chooses is like no other.
bool hasFixedKey(const RowChange& change)
{
    const auto isInKey = [&change](const QString& column) { return change.key.contains(column.toStdString()); };
    return !change.key.empty()
        && (change.op != RowOperation::Insert || std::ranges::none_of(change.generated, isInKey));
}

void addSharers(Overlap& overlap, const std::map<qint64, ActionId>& sharers)
{
    ++overlap.rows;
    for (const auto& sharer : sharers) {
        if (overlap.with.size() == Overlap::mostNamed)
            return;
        if (sharer.second != overlap.id && std::ranges::count(overlap.with, sharer.second) == 0)
            overlap.with.push_back(sharer.second);
    }
}

} // namespace

void addOpenRows(std::vector<OpenRow>& opened, const ActionRows& rows, const QString& source)
{
    for (const RowChange& row : rows.changes) {
        if (rows.set == ChangeSet::Previewed && hasFixedKey(row))
            opened.push_back({rows.action, digestOf(toBytes(Json::array({source, row.table, row.key})))});
    }
}

Page<Overlap> overlapsAmong(const Sharers& sharersOfRow, const ListOverlaps& query)
{
    std::map<qint64, Overlap> overlaps;
    for (const auto& row : sharersOfRow) {
        for (const auto& [number, id] : row.second) {
            if (number > query.after.value_or(0) && (query.action.isEmpty() || query.action == id))
                addSharers(overlaps.try_emplace(number, Overlap{id}).first->second, row.second);
        }
    }
    Page<Overlap> page;
    for (auto& [number, overlap] : overlaps) {
        page.items.push_back(std::move(overlap));
        if (std::ssize(page.items) == maxPageSize) {
            page.next = number;
            break;
        }
    }
    return page;
}

} // namespace belay::store
