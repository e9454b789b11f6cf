#include "app/sources/relational/rehearsal.h"

#include "app/sources/relational/undo.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// An undo holds each of its rows several times over.
constexpr std::size_t rowsInSlice = 500;

/// Not if triggers or foreign keys have tied the rows together, or a deleted row may have been inserted again. Nor with
/// a trigger that only the undo may fire, since its rows could fit the limit in each slice and pass it in the whole.
bool isWorthSlicing(const Layout& layout, const RowChanges& changes)
{
    const auto involvesTriggers = [&layout](const RowChange& change) {
        const Relation* table = layout.relation(change.table);
        return change.indirect || !table || !layout.triggersOn(*table).empty();
    };
    const auto holds = [&changes](RowOperation operation) {
        return std::ranges::find(changes, operation, &RowChange::op) != changes.end();
    };
    return changes.size() > 2 * rowsInSlice && std::ranges::none_of(changes, involvesTriggers)
        && !(holds(RowOperation::Delete) && holds(RowOperation::Insert));
}

/// Whether nothing looks at the values of these columns, so that if one row can get its old ones back, all can.
bool takesAnyOldValue(const Layout& layout, const QString& name, const QStringList& columns)
{
    const Relation* table = layout.relation(name);
    return table && table->isPlain && std::ranges::none_of(columns, [table](const QString& column) {
               return table->key.contains(column) || table->uniqueColumns.contains(column)
                   || table->isReference(column);
           });
}

void undoInSlices(const Job& job, std::span<const RowChange> left)
{
    std::set<std::pair<QString, QStringList>> proven;
    const auto isProven = [&proven](const RowChange& change) {
        const QStringList columns = changedColumns(change);
        return change.op == RowOperation::Update && (columns.isEmpty() || proven.contains({change.table, columns}));
    };
    while (!left.empty()) {
        RowChanges slice;
        for (; !left.empty() && slice.size() < rowsInSlice; left = left.subspan(1)) {
            if (!isProven(left.front()))
                slice.push_back(left.front());
        }
        if (!slice.empty())
            rehearseUndo(job, slice);
        for (const RowChange& change : slice) {
            const QStringList columns = changedColumns(change);
            if (change.op == RowOperation::Update && takesAnyOldValue(job.session.layout(), change.table, columns))
                proven.emplace(change.table, columns);
        }
    }
}

/// A slice may fail only for want of the others, as when rows have swapped their values. Then all is as it was.
bool isUndoneInSlices(const Job& job, const RowChanges& changes)
{
    job.session.control("SAVEPOINT slicing");
    try {
        undoInSlices(job, changes);
        return true;
    } catch (const Failure& failure) {
        if (failure.error.code != ErrorCode::Conflict || failure.cause == Failure::Cause::Race
            || job.deadline.hasPassed())
            throw;
        try {
            job.session.control("ROLLBACK TO slicing");
        } catch (const Failure&) {
            // A constraint may have ended the whole transaction.
            throw Failure(failure);
        }
        return false;
    }
}

} // namespace

Rehearsed rehearse(const Job& job, const RowChanges& changes)
{
    try {
        if (isWorthSlicing(job.session.layout(), changes) && isUndoneInSlices(job, changes))
            return {};
        RowChanges whole = changes;
        tidyRows(whole);
        return whole.empty() ? Rehearsed() : Rehearsed{{}, rehearseUndo(job, whole)};
    } catch (const Failure& failure) {
        const ErrorCode code = failure.error.code;
        if (failure.cause == Failure::Cause::Race || job.deadline.stop.stop_requested())
            throw;
        if (code != ErrorCode::Timeout && code != ErrorCode::Unavailable)
            return {QString(failure.error.message).remove(undoRefusal).trimmed()};
        // Rows that only the statements wrote, and that nobody has touched, have nothing to stand in their way.
        if (std::ranges::none_of(changes,
                                 [](const RowChange& row) { return row.indirect && !changedColumns(row).isEmpty(); }))
            return {};
        return {"its undo could not be tried out. " + failure.error.message};
    }
}

} // namespace belay::relational
