#include "models/records/review.h"
#include "models/base/text.h"

#include <QHash>

namespace belay {

std::vector<TableTally> tallyByTable(const RowChanges& changes)
{
    std::vector<TableTally> tables;
    QHash<QString, std::size_t> tablePlaces;
    QHash<std::pair<QString, QString>, std::size_t> columnPlaces;
    for (const RowChange& change : changes) {
        if (!tablePlaces.contains(change.table)) {
            tablePlaces[change.table] = tables.size();
            tables.push_back({change.table});
        }
        TableTally& tally = tables[tablePlaces[change.table]];
        tally.indirect += change.indirect ? 1 : 0;
        if (change.op != RowOperation::Update) {
            ++(change.op == RowOperation::Insert ? tally.inserted : tally.deleted);
            continue;
        }
        ++tally.updated;
        for (const QString& column : changedColumns(change)) {
            const std::pair name(change.table, column);
            if (!columnPlaces.contains(name)) {
                columnPlaces[name] = tally.columns.size();
                tally.columns.push_back({column});
            }
            ++tally.columns[columnPlaces[name]].rows;
        }
    }
    return tables;
}

QString tallyText(const TableTally& tally)
{
    QStringList columns;
    for (const ColumnTally& column : tally.columns)
        columns << column.column + ' ' + withCommas(column.rows);
    QStringList parts;
    if (tally.inserted > 0)
        parts << withCommas(tally.inserted) + " inserted";
    if (tally.updated > 0)
        parts << QString("%1 updated (%2)").arg(withCommas(tally.updated), columns.join(", "));
    if (tally.deleted > 0)
        parts << withCommas(tally.deleted) + " deleted";
    const QString cause =
        tally.indirect > 0 ? QString("; %1 by a trigger or cascade").arg(withCommas(tally.indirect)) : QString();
    return tally.table + ": " + parts.join(", ") + cause;
}

} // namespace belay
