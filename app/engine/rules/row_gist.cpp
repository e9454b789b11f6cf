#include "app/engine/rules/row_gist.h"

#include "app/engine/rules/own_rows.h"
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
    RowGist gist;
    forEachOwnRow(changes, [&gist](const RowChange& change) { addToGist(gist, change); });
    return gist;
}

} // namespace belay
