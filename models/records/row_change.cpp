#include "models/records/row_change.h"

#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <algorithm>
#include <map>

namespace belay {
namespace {

void dropColumn(RowChange& change, const QString& column)
{
    for (Json* cells :
         {&change.key, &change.before, &change.after, &change.refersToNew, &change.varyingParts, &change.types}) {
        if (cells->is_object())
            cells->erase(column.toStdString());
    }
    for (QStringList* names : {&change.columns, &change.generated, &change.hidden, &change.relative,
                               &change.leftToTriggers, &change.unusual})
        names->removeAll(column);
    std::erase_if(change.references,
                  [&column](const RowReference& reference) { return reference.columns.contains(column); });
}

} // namespace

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
    for (const QString& column : QStringList(change.hidden))
        dropColumn(change, column);
    return change;
}

RowChange withOnlyColumns(RowChange change, const QStringList& columns)
{
    QStringList kept = columns;
    for (const RowReference& reference : change.references) {
        if (std::ranges::any_of(reference.columns, [&](const QString& part) { return columns.contains(part); }))
            kept << reference.columns;
    }
    for (const QString& column : QStringList(change.columns)) {
        if (!kept.contains(column) && !change.key.contains(column.toStdString()))
            dropColumn(change, column);
    }
    return change;
}

ValueType typeOf(const RowChange& change, const QString& column)
{
    return enumNamed<ValueType>(stringIn(cellAt(change.types, column))).value_or(ValueType::Other);
}

const RowReference* referenceIn(const RowChange& change, const QString& column)
{
    const auto found = std::ranges::find_if(
        change.references, [&column](const RowReference& reference) { return reference.columns.endsWith(column); });
    return found == change.references.end() ? nullptr : &*found;
}

std::optional<RowName> referredRow(const RowChange& change, const RowReference& reference, Side side)
{
    if (reference.columns.size() != reference.to.size())
        return std::nullopt;
    RowName row{reference.table};
    for (qsizetype part = 0; part < reference.to.size(); ++part) {
        const Json& cell = cellAt(side == Side::Before ? change.before : change.after, reference.columns[part]);
        if (cell.is_null())
            return std::nullopt;
        row.key[reference.to[part].toStdString()] = cell;
    }
    return row;
}

std::optional<RowName> referredRow(const RowChange& change, const QString& column, Side side)
{
    const RowReference* reference = referenceIn(change, column);
    return reference ? referredRow(change, *reference, side) : std::nullopt;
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
    Digest digest;
    for (const RowChange& change : changes)
        digest.add(toBytes(Json::array({change.table, nameOf(change.op), change.key, change.before, change.after})));
    return digest.text();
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
