#include "models/records/concern.h"

#include "models/base/cell.h"

#include <algorithm>
#include <map>

namespace belay {
namespace {

/// A log's line or two for each row is no surprise, so only what happens to old rows counts.
bool isCascadeOutsized(qint64 own, qint64 following)
{
    return following >= 10 && following >= 5 * own;
}

bool getsTextForNumber(const RowChange& change, const QString& column)
{
    const Json& cell = cellAt(change.after, column);
    return cell.is_string() && cell != cellAt(change.before, column) && typeOf(change, column) == ValueType::Number
        && !change.hidden.contains(column);
}

} // namespace

std::vector<Concern> concernsAbout(const RowChanges& changes, std::vector<Concern> known)
{
    using enum Concern::Kind;
    std::map<std::tuple<Concern::Kind, QString, QString>, qint64> counts;
    qint64 own = 0;
    qint64 following = 0;
    for (const RowChange& change : changes) {
        own += change.indirect ? 0 : 1;
        following += change.indirect && change.op != RowOperation::Insert ? 1 : 0;
        if (change.op == RowOperation::Delete)
            ++counts[{Deletion, change.table, {}}];
        for (const QString& column : change.unusual)
            ++counts[{Unusual, change.table, column}];
        for (const auto& typed : change.types.items()) {
            if (const QString column = exactText(typed.key()); getsTextForNumber(change, column))
                ++counts[{TextInNumber, change.table, column}];
        }
    }
    if (isCascadeOutsized(own, following))
        counts[{Cascade, {}, {}}] = following;
    known.reserve(known.size() + counts.size());
    for (const auto& [what, rows] : counts)
        known.push_back({std::get<0>(what), std::get<1>(what), std::get<2>(what), rows});
    std::ranges::stable_sort(known, {}, &Concern::kind);
    return known;
}

} // namespace belay
