#pragma once

#include "app/sources/relational/trigger_copies.h"
#include "app/sources/source.h"

namespace belay::relational {

/// Hides the columns under `hide`, those that look like secrets unless they are under `show`, and whatever takes its
/// values from one of these. `spread` adds what only the driver knows of, such as views, and says if it hid any more.
/// It must never show a column again.
void hideColumns(Layout& layout, const SourceConfig& config, const std::function<bool()>& spread);

/// Adds the columns that take their values from these: computed columns and foreign keys.
ColumnNames withDependents(const Layout& layout, ColumnNames columns);

/// No reading of a trigger finds every way to copy a value. So a column of a trigger's rows in which a hidden value of
/// the same change turns up is hidden in that change too.
void hideCopiesOfHiddenValues(RowChanges& changes);

/// For an agent's write of the column. Fails if its success would say something of a hidden value.
void refuseProbe(const Relation& table, const QString& column, RowOperation operation);

} // namespace belay::relational
