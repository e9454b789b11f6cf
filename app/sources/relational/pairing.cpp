#include "app/sources/relational/pairing.h"

#include "app/sources/relational/pieces.h"
#include "app/sources/relational/values.h"

#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace belay::relational {
namespace {

/// Whether the texts before `middle` are those after it, in any order.
bool halvesAgree(std::vector<QString> texts, std::size_t middle)
{
    const auto second = texts.begin() + static_cast<std::ptrdiff_t>(middle);
    std::sort(texts.begin(), second);
    std::sort(second, texts.end());
    return std::equal(texts.begin(), second, second, texts.end());
}

/// So that 9 sorts before 10. Empty for a time or a token, whose order says nothing.
QString sortableId(const QString& word)
{
    static const QRegularExpression id(R"(\A[A-Za-z_-]{0,12}(?:\d{4}-)?(\d{1,19})\z)");
    return id.match(word).captured(1).rightJustified(20, '0');
}

} // namespace

Pairing::Pairing(const Layout& layout, RowChanges& earlier, RowChanges& later) : m_layout(layout)
{
    const auto nameOfOld = [](const RowChange& change) {
        return std::tuple(change.table, change.op, identityOf(change.key, namesIn(change.key)));
    };
    std::multimap<std::tuple<QString, RowOperation, QString>, RowChange*> old;
    for (RowChange& change : later) {
        if (change.op == RowOperation::Insert)
            m_newRows[change.table].runs[1].push_back(&change);
        else
            old.emplace(nameOfOld(change), &change);
    }
    for (RowChange& change : earlier) {
        if (change.op == RowOperation::Insert) {
            m_newRows[change.table].runs[0].push_back(&change);
            continue;
        }
        const auto match = old.extract(nameOfOld(change));
        m_pairs.push_back({&change, match ? match.mapped() : nullptr});
    }
    for (const auto& [name, change] : old)
        m_pairs.push_back({nullptr, change});

    for (auto& [table, rows] : m_newRows) {
        for (const QString& column : rows.runs[0].empty() ? QStringList() : rows.runs[0].front()->columns) {
            std::vector<QString> cells;
            for (const std::vector<RowChange*>& run : rows.runs) {
                for (const RowChange* change : run)
                    cells.push_back(identityOf(change->after, {column}));
            }
            if (halvesAgree(std::move(cells), rows.runs[0].size()))
                rows.steady << column;
        }
    }
    for (auto& [table, rows] : m_newRows)
        pairNewRows(table, rows);
}

void Pairing::pairNewRows(const QString& table, NewRows& rows)
{
    const auto& [first, second] = rows.runs;
    std::vector<std::size_t> order(first.size() + second.size());
    std::iota(order.begin(), order.end(), 0);
    if (first.size() == second.size() && first.size() > 1) {
        const std::vector<QString> keys = sortKeys(m_layout.relation(table), rows);
        const auto keyOf = [&keys](std::size_t index) -> const QString& { return keys[index]; };
        std::ranges::stable_sort(std::span(order).first(first.size()), {}, keyOf);
        std::ranges::stable_sort(std::span(order).subspan(first.size()), {}, keyOf);
    }
    for (std::size_t at = 0; at < std::max(first.size(), second.size()); ++at) {
        m_pairs.push_back({at < first.size() ? first[order[at]] : nullptr,
                           at < second.size() ? second[order[first.size() + at] - first.size()] : nullptr});
    }
}

/// For the rows of the first run, then those of the second.
std::vector<QString> Pairing::sortKeys(const Relation* table, const NewRows& rows) const
{
    const std::size_t count = rows.runs[0].size();
    const auto rowAt = [&](std::size_t index) -> const RowChange& { return *rows.runs[index / count][index % count]; };
    std::vector<QString> keys(2 * count);
    std::vector<QString> ids(2 * count);
    for (std::size_t index = 0; index < keys.size(); ++index) {
        keys[index] = identityOf(rowAt(index).after, rows.steady);
        for (const ForeignKey& key : table ? table->foreignKeys : std::vector<ForeignKey>())
            keys[index] += parentOf(index / count, rowAt(index), key).value_or(QString());
    }
    for (const QString& column : rowAt(0).columns) {
        if (rows.steady.contains(column))
            continue;
        std::map<std::size_t, std::vector<std::pair<std::size_t, QString>>> wordsByPlace;
        for (std::size_t index = 0; index < keys.size(); ++index) {
            std::size_t place = 0;
            for (Piece& piece : piecesOf(cellAt(rowAt(index).after, column)))
                wordsByPlace[place++].emplace_back(index, std::move(piece.text));
        }
        for (const auto& [place, words] : wordsByPlace) {
            std::vector<QString> texts;
            std::size_t inFirst = 0;
            for (const auto& [index, text] : words) {
                texts.push_back(text);
                inFirst += index < count ? 1 : 0;
            }
            const bool isSteady = halvesAgree(std::move(texts), inFirst);
            for (const auto& [index, text] : words)
                (isSteady ? keys : ids)[index] += isSteady ? text : sortableId(text);
        }
    }
    for (std::size_t index = 0; index < keys.size(); ++index)
        keys[index] += QChar(QChar::Null) + ids[index];
    return keys;
}

std::optional<QString> Pairing::parentOf(std::size_t run, const RowChange& child, const ForeignKey& key) const
{
    const auto rows = m_newRows.find(key.parent);
    if (rows == m_newRows.end())
        return std::nullopt;
    const auto [entry, isNew] = m_parents.try_emplace({run, key.parent, key.to});
    for (const RowChange* parent : isNew ? rows->second.runs[run] : std::vector<RowChange*>())
        entry->second[identityOf(parent->after, key.to)] = identityOf(parent->after, rows->second.steady);
    const auto found = entry->second.find(identityOf(child.after, key.from));
    return found == entry->second.end() ? std::nullopt : std::optional(found->second);
}

QString Pairing::newParentOf(const RowPair& pair, const QString& column) const
{
    const Relation* table = m_layout.relation(pair.earlier->table);
    for (const ForeignKey& key : table ? table->foreignKeys : std::vector<ForeignKey>()) {
        const std::optional<QString> parent =
            key.from.contains(column) ? parentOf(0, *pair.earlier, key) : std::nullopt;
        if (parent && parent == parentOf(1, *pair.later, key))
            return key.parent;
    }
    return {};
}

} // namespace belay::relational
