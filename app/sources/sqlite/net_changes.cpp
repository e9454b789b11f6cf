#include "app/sources/sqlite/net_changes.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

QString nameAt(const Table& table, int column)
{
    return column < table.columnCount() ? table.columns[column].name : table.rowidName();
}

/// The primary key, and the rowid too where the key is missing or NULL and so tells no rows apart.
std::vector<int> keyColumns(const Table& table, const Json& row)
{
    std::vector<int> columns = table.key;
    if (columns.empty() || std::any_of(columns.begin(), columns.end(), [&row](int it) { return row[it].is_null(); }))
        columns.push_back(table.rowidIndex());
    return columns;
}

Json keyOf(const Table& table, const Json& row)
{
    Json key = Json::object();
    for (const int column : keyColumns(table, row))
        key[nameAt(table, column).toStdString()] = row[column];
    return key;
}

Json byName(const Table& table, Json row)
{
    Json named;
    for (int column = 0; !row.is_null() && column < table.columnCount(); ++column)
        named[table.columns[column].name.toStdString()] = std::move(row[column]);
    return named;
}

/// One event for each row, from its first state to its last.
std::vector<RowEvent> foldByRow(std::vector<RowEvent> events)
{
    std::vector<RowEvent> rows;
    for (RowEvent& event : events) {
        if (event.row == rows.size()) {
            rows.push_back(std::move(event));
        } else {
            rows[event.row].after = std::move(event.after);
            rows[event.row].indirect = rows[event.row].indirect && event.indirect;
        }
    }
    return rows;
}

/// A row that is deleted and inserted again under its key, as by REPLACE, has been updated.
void joinReplacements(std::vector<RowEvent>& rows, const std::vector<std::set<int>>& setWhenRun)
{
    std::map<std::pair<const Table*, Json>, RowEvent*> deleted;
    for (RowEvent& row : rows) {
        if (!row.before.is_null() && row.after.is_null())
            deleted[{row.table, keyOf(*row.table, row.before)}] = &row;
    }
    for (RowEvent& row : rows) {
        if (!row.before.is_null() || row.after.is_null())
            continue;
        // A generated key takes a freed number only by chance.
        const std::vector<int> key = keyColumns(*row.table, row.after);
        if (std::any_of(key.begin(), key.end(), [&](int column) { return setWhenRun[row.row].contains(column); }))
            continue;
        if (const auto old = deleted.extract({row.table, keyOf(*row.table, row.after)})) {
            row.before = std::exchange(old.mapped()->before, nullptr);
            row.address = old.mapped()->address;
        }
    }
}

RowChange changeOf(RowEvent row, const std::set<int>& setWhenRun, const ColumnSet& copies)
{
    const Table& table = *row.table;
    const bool inserted = row.before.is_null();
    const bool deleted = row.after.is_null();
    RowChange change{.table = table.name, .key = keyOf(table, inserted ? row.after : row.before)};
    change.op = inserted ? RowOperation::Insert : deleted ? RowOperation::Delete : RowOperation::Update;
    change.indirect = row.indirect;

    const bool keyHasRowid = inserted && keyColumns(table, row.after).back() == table.columnCount();
    for (int column = 0; column < table.columnCount() + (keyHasRowid ? 1 : 0); ++column) {
        const QString name = nameAt(table, column);
        if (column < table.columnCount())
            change.columns << name;
        if (!deleted && setWhenRun.contains(column))
            change.generated << name;
        const bool written = !deleted && (inserted || !identical(row.before[column], row.after[column]));
        if (table.hides(column) || (written && copies.contains({&table, column})))
            change.hidden << name;
    }
    // The rowid of a hidden full-text index may be a hidden key.
    if (table.isFullText && table.hidesAny() && !change.hidden.contains(table.rowidName()))
        change.hidden << table.rowidName();
    change.before = byName(table, std::move(row.before));
    change.after = byName(table, std::move(row.after));
    return change;
}

} // namespace

RowChanges netChanges(std::vector<RowEvent> events, const std::vector<std::set<int>>& setWhenRun,
                      const ColumnSet& copies)
{
    std::vector<RowEvent> rows = foldByRow(std::move(events));
    joinReplacements(rows, setWhenRun);
    std::stable_sort(rows.begin(), rows.end(), [](const RowEvent& left, const RowEvent& right) {
        if (left.effect != right.effect || left.indirect != right.indirect)
            return std::pair(left.effect, left.indirect) < std::pair(right.effect, right.indirect);
        return left.table == right.table ? left.address < right.address : left.table->name < right.table->name;
    });

    RowChanges changes;
    for (RowEvent& row : rows) {
        if (row.before.is_null() && row.after.is_null())
            continue;
        const std::set<int>& marked = setWhenRun[row.row];
        RowChange change = changeOf(std::move(row), marked, copies);
        if (!changedColumns(change).isEmpty())
            changes.push_back(std::move(change));
    }
    return changes;
}

} // namespace belay::sqlite
