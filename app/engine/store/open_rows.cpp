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

void trackOpenRows(Database& database, const Change& change)
{
    for (const ActionRows& rows : change.rows) {
        if (rows.set != ChangeSet::Previewed)
            continue;
        const Action& action = change.records.find(rows.action)->action;
        for (const RowChange& row : rows.changes) {
            if (hasFixedKey(row)) {
                database.run("INSERT OR IGNORE INTO open_rows VALUES (?, ?)", action.number,
                             digestOf(toBytes(Json::array({action.source, row.table, row.key}))));
            }
        }
    }
    for (const auto& [id, record] : change.records.actions) {
        if (!isOpen(record.action.status))
            database.run("DELETE FROM open_rows WHERE action = ?", record.action.number);
    }
}

Page<Overlap> overlapsIn(Database& database, const ListOverlaps& query)
{
    std::map<QString, std::map<qint64, ActionId>> sharersOfRow;
    for (Statement row = database.prepare("SELECT row, number, id FROM open_rows JOIN actions ON number = action "
                                          "WHERE row IN (SELECT row FROM open_rows GROUP BY row HAVING count(*) > 1)");
         row.next();)
        sharersOfRow[row.text(0)][row.integer(1)] = {row.text(2)};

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
