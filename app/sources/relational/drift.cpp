#include "app/sources/relational/drift.h"

#include "app/sources/relational/values.h"
#include "models/base/cell.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// A key this large is made from the clock and a counter.
bool isSnowflake(const Relation& table, const Column& column, const Json& cell)
{
    return table.key == QStringList{column.name} && cell.is_number_integer() && std::abs(cell.get<double>()) >= 1e12;
}

void addIds(const Layout& layout, const RowChanges& changes, std::map<QString, std::set<QString>>& ids)
{
    for (const RowChange& change : changes) {
        const Relation* table = change.op == RowOperation::Insert ? layout.relation(change.table) : nullptr;
        if (!table)
            continue;
        for (const Column& column : table->columns) {
            const Json& cell = cellAt(change.after, column.name);
            if ((column.numbered || isSnowflake(*table, column, cell)) && !table->isReference(column.name))
                ids[change.table + '.' + column.name].insert(cellText(cell));
        }
    }
}

/// The same for a cell and for its copy in a document.
QString spelling(const QString& text)
{
    const std::optional<Moment> moment = momentIn(text);
    return moment ? QString::number(moment->micros) : text.toLower();
}

bool holds(const std::pair<qint64, qint64>& range, const QString& text)
{
    bool isWhole = false;
    const qint64 number = text.toLongLong(&isWhole);
    return isWhole && number >= range.first && number <= range.second;
}

} // namespace

Drift::Drift(const Layout& layout, Trial& earlier, Trial& later, Earlier kind)
    : m_layout(layout),
      m_earlier(earlier.circumstances),
      m_later(later.circumstances),
      m_kind(kind),
      m_pairing(layout, earlier.preview.changes, later.preview.changes)
{
    addIds(layout, earlier.preview.changes, m_ids[0]);
    addIds(layout, later.preview.changes, m_ids[1]);
    for (const auto& [first, second] : pairs()) {
        if (!first || !second || first->before == second->before)
            continue;
        for (const QString& column : first->columns) {
            if (sameValue(cellAt(first->before, column), cellAt(second->before, column)))
                continue;
            for (const Json RowChange::*state : {&RowChange::before, &RowChange::after}) {
                m_othersChanges[{spelling(cellText(cellAt(first->*state, column))),
                                 spelling(cellText(cellAt(second->*state, column)))}]
                    << column;
            }
        }
    }
}

bool Drift::areNewIds(const QString& left, const QString& right) const
{
    const bool trustsLeft = m_kind == Earlier::Approved;
    const auto isAmong = [](const Ids& ids, const QString& origin, const QString& text) {
        const auto found = ids.find(origin);
        // As in INV-00042.
        return found != ids.end()
            && (found->second.contains(text)
                || (text.startsWith('0') && found->second.contains(QString::number(text.toLongLong()))));
    };
    for (const auto& [origin, ids] : m_ids[1]) {
        if (isAmong(m_ids[1], origin, right) && (trustsLeft || isAmong(m_ids[0], origin, left)))
            return true;
    }
    for (const auto& [origin, range] : m_later.idRanges) {
        const auto before = m_earlier.idRanges.find(origin);
        if (holds(range, right) && (trustsLeft || (before != m_earlier.idRanges.end() && holds(before->second, left))))
            return true;
    }
    return m_later.connectionIds.contains(right.toLongLong())
        && (trustsLeft || m_earlier.connectionIds.contains(left.toLongLong()));
}

bool Drift::areMovedTimes(const std::optional<Moment>& left, const std::optional<Moment>& right) const
{
    if (!left || !right)
        return false;
    const Milliseconds passed = m_later.end - m_earlier.start;
    if (left->leadsTo(*right, -clockMargin, passed + clockMargin))
        return true;
    // Local time also moves with its zone.
    constexpr std::chrono::hours widestZones(26);
    return !right->zone && right->precision <= microsInSecond
        && right->isBetween(m_later.start, m_later.end, m_later.zone)
        && left->leadsTo(*right, passed - widestZones, passed + widestZones) && m_kind == Earlier::Approved;
}

bool Drift::explains(const Piece& left, const Piece& right, Variation& variation) const
{
    if (!left.isWord || !right.isWord)
        return false;
    if (areMovedTimes(left.moment, right.moment) || areNewIds(left.text, right.text))
        return true;
    if (left.moment && right.moment)
        return false;
    // In INV26001002 the year runs into the number, but an amount has no such prefix.
    const bool isCode = std::ranges::any_of(left.text, [](QChar letter) { return letter.isLetter(); });
    const auto mayDiffer = [&](const std::pair<QString, QString>& both) {
        const auto& [first, second] = both;
        const qsizetype shared = std::ranges::mismatch(first, second).in1 - first.begin();
        for (qsizetype skipped = 0; skipped <= (isCode ? shared : 0); ++skipped) {
            if (areNewIds(first.mid(skipped), second.mid(skipped)))
                return true;
        }
        return areMovedTimes(momentIn(first), momentIn(second));
    };
    if (const auto numbers = differingNumbers(left.text, right.text);
        !numbers.empty() && std::ranges::all_of(numbers, mayDiffer))
        return true;
    variation.hasToken = areRandomTokens(left.text, right.text);
    return variation.hasToken;
}

std::optional<Drift::Variation> Drift::variationIn(const RowPair& pair, const QString& column) const
{
    const Json& left = cellAt(pair.earlier->after, column);
    const Json& right = cellAt(pair.later->after, column);
    if (sameValue(left, right))
        return Variation{};
    const bool isLog = pair.earlier->indirect && pair.earlier->op == RowOperation::Insert && !m_othersChanges.empty();
    const auto copiedColumns = [&](const QString& first, const QString& second) {
        const auto found = isLog ? m_othersChanges.find({spelling(first), spelling(second)}) : m_othersChanges.end();
        return found == m_othersChanges.end() ? QStringList() : found->second;
    };
    if (copiedColumns(cellText(left), cellText(right)).contains(column))
        return Variation{};

    const Relation* table = m_layout.relation(pair.earlier->table);
    const Column* own = table ? table->column(column) : nullptr;
    Variation variation{.parts = {0}, .isWhole = true};
    // It follows from the other columns, each of which is judged by itself.
    if (own && own->computed)
        return variation;
    if (own && table->isReference(column)) {
        variation.newParent = m_pairing.newParentOf(pair, column);
        return variation.newParent.isEmpty() ? std::nullopt : std::optional(variation);
    }
    if (left.is_null() || right.is_null() || left.is_number() != right.is_number())
        return std::nullopt;

    const std::vector<Piece> lefts = piecesOf(left);
    const std::vector<Piece> rights = piecesOf(right);
    if (lefts.size() != rights.size())
        return std::nullopt;
    variation = {.isWhole = lefts.size() == 1};
    for (int at = 0; at < std::ssize(lefts); ++at) {
        const Piece& first = lefts[at];
        const Piece& second = rights[at];
        if (first.text == second.text || (first.moment && sameValue(first.text, second.text)))
            continue;
        // Where others have filled a NULL, a document's quotes come with the value.
        const bool isCopy = first.isWord ? !copiedColumns(first.text, second.text).isEmpty()
                                         : isLog && QString(first.text).remove('"') == QString(second.text).remove('"');
        if (isCopy && !variation.isWhole && (m_kind == Earlier::Approved || !explains(first, second, variation)))
            continue;
        if (!explains(first, second, variation))
            return std::nullopt;
        variation.parts.insert(at);
    }
    return variation;
}

} // namespace belay::relational
