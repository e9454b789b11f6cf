#include "app/engine/rules/row_gist.h"

#include "models/base/cell.h"

#include <algorithm>

namespace belay {
namespace {

void addToGist(RowGist& gist, const RowChange& change)
{
    if (gist.rows++ == 0)
        gist.first = change;
    gist.hasOneOperation = gist.hasOneOperation && change.op == gist.first.op;
    if (!gist.tables.contains(change.table))
        gist.tables << change.table;
    for (const QString& column : change.op == RowOperation::Update ? changedColumns(change) : QStringList()) {
        if (!change.generated.contains(column) && !gist.columns.contains(column))
            gist.columns << column;
    }
    gist.setsOneValue = gist.setsOneValue
        && (gist.columns.isEmpty()
            || cellAt(change.after, gist.columns.front()) == cellAt(gist.first.after, gist.columns.front()));
}

} // namespace

RowGist gistOf(const RowChanges& changes)
{
    const bool hasDirect = !std::ranges::all_of(changes, &RowChange::indirect);
    RowGist gist;
    for (const RowChange& change : changes) {
        if (!change.indirect || !hasDirect)
            change.hidden.isEmpty() ? addToGist(gist, change) : addToGist(gist, withoutHiddenColumns(change));
    }
    return gist;
}

} // namespace belay
