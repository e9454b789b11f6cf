#include "app/sources/relational/difference.h"

#include "models/domain/cell.h"
#include "models/domain/text.h"

#include <algorithm>

namespace belay::relational {
namespace {

constexpr qsizetype quotedLength = 60;

/// The changes in `these` that have no equal in `those`.
std::vector<const RowChange*> unmatched(const RowChanges& these, const RowChanges& those)
{
    std::map<QByteArray, int> available;
    for (const RowChange& change : those)
        ++available[fingerprint(change)];
    std::vector<const RowChange*> left;
    for (const RowChange& change : these) {
        if (available[fingerprint(change)]-- <= 0)
            left.push_back(&change);
    }
    return left;
}

Json keyWithout(Json key, const QStringList& columns)
{
    for (const QString& column : columns)
        key.erase(column.toStdString());
    return key;
}

Json settledKey(const RowChange& change)
{
    return change.op == RowOperation::Insert ? keyWithout(change.key, change.generated) : change.key;
}

QString rowName(const RowChange& change, const QStringList& hidden)
{
    const Json key = keyWithout(settledKey(change), hidden);
    if (key.empty())
        return QString(change.op == RowOperation::Insert ? "A new row of %1" : "A row of %1").arg(change.table);
    return QString("Row %1 of %2").arg(shortened(keyText(key), quotedLength), change.table);
}

QString pastTense(RowOperation op)
{
    return std::array{"inserted", "updated", "deleted"}.at(static_cast<std::size_t>(op));
}

QString cellDifference(const RowChange& approved, const RowChange& actual, const QStringList& hidden)
{
    const auto shown = [](const Json& cell) { return shortened(cellText(cell), quotedLength); };
    for (const QString& column : changedColumns(approved) + changedColumns(actual)) {
        if (hidden.contains(column) || (approved.generated.contains(column) && actual.generated.contains(column)))
            continue;
        const QByteArray name = column.toUtf8();
        const Json& was = member(approved.before, name.constData());
        const Json& is = member(actual.before, name.constData());
        if (!identical(was, is))
            return QString("%1 is now %2, not %3").arg(column, shown(is), shown(was));
        const Json& promised = member(approved.after, name.constData());
        const Json& coming = member(actual.after, name.constData());
        if (!identical(promised, coming))
            return QString("%1 would become %2, not %3").arg(column, shown(coming), shown(promised));
    }
    return "it would change in another way";
}

} // namespace

bool identical(const Json& left, const Json& right)
{
    return left.is_number_float() == right.is_number_float() && left == right;
}

std::optional<QString> differenceBetween(const RowChanges& approved, const RowChanges& actual)
{
    const std::vector<const RowChange*> lost = unmatched(approved, actual);
    if (lost.empty() && approved.size() == actual.size())
        return std::nullopt;
    const std::vector<const RowChange*> added = unmatched(actual, approved);
    const RowChange& first = lost.empty() ? *added.front() : *lost.front();

    // What is hidden may have changed since the preview, so both lists count.
    QStringList hidden = first.hidden;
    for (const RowChange& change : actual) {
        if (change.table == first.table)
            hidden << change.hidden;
    }
    hidden.removeDuplicates();
    const QString row = rowName(first, hidden);
    if (lost.empty())
        return QString("%1 would now be %2 too, which the preview did not show.").arg(row, pastTense(first.op));

    const auto counterpart = std::find_if(added.begin(), added.end(), [&first](const RowChange* change) {
        return change->table == first.table && change->op == first.op && settledKey(*change) == settledKey(first);
    });
    if (counterpart == added.end())
        return QString("%1 would no longer be %2.").arg(row, pastTense(first.op));
    return QString("%1 differs from the preview: %2.").arg(row, cellDifference(first, **counterpart, hidden));
}

} // namespace belay::relational
