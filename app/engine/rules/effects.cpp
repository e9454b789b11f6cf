#include "app/engine/rules/effects.h"

#include <algorithm>

namespace belay::rules {
namespace {

qint64 rowsOf(const TableTally& table)
{
    return table.inserted + table.updated + table.deleted;
}

bool coversOperation(const RuleEffect& effect, RowOperation op)
{
    return effect.ops.empty() || std::ranges::find(effect.ops, op) != effect.ops.end();
}

bool isNoMoreThan(const TableTally& tally, const TableTally& most)
{
    // A card whose trigger wrote to a log does not let the next statement write there itself.
    const auto direct = [](const TableTally& table) { return rowsOf(table) - table.indirect; };
    const auto isCovered = [&most](const ColumnTally& column) {
        const auto found = std::ranges::find(most.columns, column.column, &ColumnTally::column);
        return found != most.columns.end() && column.rows <= found->rows;
    };
    return tally.inserted <= most.inserted && tally.updated <= most.updated && tally.deleted <= most.deleted
        && direct(tally) <= direct(most) && std::ranges::all_of(tally.columns, isCovered);
}

bool isTableWithin(const RuleEffect& limit, const TableTally& table)
{
    if (!limit.like.empty()) {
        const auto most = std::ranges::find(limit.like, table.table, &TableTally::table);
        return most != limit.like.end() && isNoMoreThan(table, *most);
    }
    if ((table.inserted > 0 && !coversOperation(limit, RowOperation::Insert))
        || (table.updated > 0 && !coversOperation(limit, RowOperation::Update))
        || (table.deleted > 0 && !coversOperation(limit, RowOperation::Delete)))
        return false;
    const auto has = [&](const QString& column) { return limit.columns.contains(table.table + '.' + column); };
    return grants(limit.tables, table.table) || has("*")
        || (table.updated == rowsOf(table) && std::ranges::all_of(table.columns, has, &ColumnTally::column));
}

/// Of an updated row only the tally by column is known, so one that changes two named columns may count twice.
qint64 rowsReached(const RuleEffect& threshold, const TableTally& table)
{
    const auto isTable = [&table](const QString& pattern) { return namesTable(pattern, table.table); };
    bool isNamed = std::ranges::any_of(threshold.tables, isTable);
    isNamed = isNamed || (threshold.tables.isEmpty() && threshold.columns.isEmpty());
    qint64 updated = isNamed ? table.updated : 0;
    for (const QString& name : threshold.columns) {
        if (!isTable(name.section('.', 0, -2)))
            continue;
        // An insert or a delete writes every column.
        isNamed = true;
        for (const ColumnTally& column : table.columns)
            updated += matchesPattern(name.section('.', -1), column.column, Qt::CaseInsensitive) ? column.rows : 0;
    }
    const auto ifCovered = [&](RowOperation op, qint64 rows) {
        return isNamed && coversOperation(threshold, op) ? rows : 0;
    };
    return ifCovered(RowOperation::Insert, table.inserted) + ifCovered(RowOperation::Delete, table.deleted)
        + ifCovered(RowOperation::Update, std::min(updated, table.updated));
}

} // namespace

bool staysWithin(const RuleEffect& limit, const std::vector<TableTally>& change)
{
    qint64 rows = 0;
    for (const TableTally& table : change)
        rows += rowsOf(table);
    return rows > 0 && rows <= limit.maxRows
        && std::ranges::all_of(change, [&limit](const TableTally& table) { return isTableWithin(limit, table); });
}

bool reaches(const RuleEffect& threshold, const std::vector<TableTally>& change)
{
    qint64 rows = 0;
    for (const TableTally& table : change)
        rows += rowsReached(threshold, table);
    return rows >= std::max(threshold.minRows, 1);
}

} // namespace belay::rules
