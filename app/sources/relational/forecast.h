#pragma once

/// What `belay check` can foresee without running anything. Only a preview can be sure.

#include "app/sources/relational/layout.h"
#include "app/sources/source.h"

namespace belay::relational {

/// The entries under `show` and `ignore` that name no column.
QStringList unknownEntries(const Layout& layout, const SourceConfig& config);

/// The tables whose triggers or defaults forbid a kind of write, or rewrite a value each time so that no undo can
/// restore it.
QStringList obstaclesInTriggers(const Layout& layout, const SourceConfig& config);

/// Whether a trigger updates some other table for each new row of this one, as a ledger's does a balance.
bool insertsMoveTotals(const Relation& table, const Layout& layout);

/// Such as "deletes from orders".
QString writesCalled(RowOperation operation, const QString& table);

constexpr RowOperation inverseOf(RowOperation operation)
{
    using enum RowOperation;
    return operation == Insert ? Delete : operation == Delete ? Insert : Update;
}

} // namespace belay::relational
