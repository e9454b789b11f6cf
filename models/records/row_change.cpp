#include "models/records/row_change.h"

#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QCryptographicHash>

#include <algorithm>
#include <map>

namespace belay {

QStringList changedColumns(const RowChange& change)
{
    if (change.op != RowOperation::Update)
        return change.columns;
    QStringList changed;
    for (const QString& column : change.columns) {
        if (change.generated.contains(column)
            || !identical(cellAt(change.before, column), cellAt(change.after, column)))
            changed << column;
    }
    return changed;
}

RowChange withoutHiddenColumns(RowChange change)
{
    for (const QString& column : std::exchange(change.hidden, {})) {
        for (Json* row : {&change.key, &change.before, &change.after}) {
            if (row->is_object())
                row->erase(column.toStdString());
        }
        change.columns.removeAll(column);
        change.generated.removeAll(column);
        change.relative.removeAll(column);
        change.refersToNew.erase(column.toStdString());
        change.varyingParts.erase(column.toStdString());
        change.leftToTriggers.removeAll(column);
    }
    return change;
}

QByteArray fingerprint(const RowChange& change)
{
    // An existing row is named by its key as it was, so only a new row's key can be set when run.
    Json key = change.key;
    if (change.op == RowOperation::Insert) {
        for (const QString& column : change.generated)
            key.erase(column.toStdString());
    }
    Json cells = Json::object();
    for (const QString& column : changedColumns(change)) {
        cells[column.toStdString()] = change.generated.contains(column)
            ? Json("set when run")
            : Json::array({cellAt(change.before, column), cellAt(change.after, column)});
    }
    return toBytes(Json::array({change.table, nameOf(change.op), key, cells}));
}

QString effectDigest(const RowChanges& changes)
{
    QStringList rows;
    rows.reserve(std::ssize(changes));
    for (const RowChange& change : changes)
        rows << digestOf(fingerprint(change));
    rows.sort();
    return digestOf(rows.join(QString()).toLatin1());
}

QString contentDigest(const RowChanges& changes)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const RowChange& change : changes)
        hash.addData(toBytes(Json::array({change.table, nameOf(change.op), change.key, change.before, change.after})));
    return QString::fromLatin1(hash.result().toHex());
}

QString summarize(const RowChanges& changes)
{
    using Group = std::pair<QString, RowOperation>;
    std::vector<Group> order;
    std::map<Group, qint64> counts;
    for (const RowChange& change : changes) {
        if (counts[{change.table, change.op}]++ == 0)
            order.emplace_back(change.table, change.op);
    }
    constexpr std::array verbs{"inserted in", "updated in", "deleted from"};
    QStringList parts;
    for (const Group& group : order) {
        const char* verb = verbs.at(static_cast<std::size_t>(group.second));
        parts << QString("%1 %2 %3").arg(counted(counts[group], "row"), QString(verb), group.first);
    }
    return parts.isEmpty() ? QString("no rows") : parts.join(", ");
}

} // namespace belay
