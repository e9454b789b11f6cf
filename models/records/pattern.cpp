#include "models/records/pattern.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/records/amounts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace belay {
namespace {

constexpr std::size_t leastRowsOfARule = 3;
constexpr std::size_t mostRulesOfAColumn = 6;

/// A pattern is kept with its action, and read without its rows.
Json cutShort(const Json& cell)
{
    constexpr qsizetype longest = 200;
    if (cell.is_string())
        return shortened(stringIn(cell), longest);
    return toBytes(cell).size() > longest ? Json(cellText(cell)) : cell;
}

bool mayBeAmount(const RowChange& row, const QString& column)
{
    return typeOf(row, column) != ValueType::Time && !row.key.contains(column.toStdString())
        && !referenceIn(row, column);
}

/// Whole rows have many columns, of which only those with fractions are likely to be money or measures.
bool holdsFractions(const std::vector<RowChange*>& rows, const QString& column)
{
    const auto isFraction = [&column](const RowChange* row) {
        return typeOf(*row, column) == ValueType::Decimal || cellAt(row->before, column).is_number_float()
            || cellAt(row->after, column).is_number_float();
    };
    return mayBeAmount(*rows.front(), column) && std::ranges::any_of(rows, isFraction);
}

class PatternFinder
{
public:
    PatternFinder(QString column, std::vector<RowChange*> rows)
        : m_column(std::move(column)),
          m_rows(std::move(rows)),
          m_type(typeOf(*m_rows.front(), m_column)),
          m_leastRows(std::max(leastRowsOfARule, (m_rows.size() + 19) / 20))
    {
        const bool isAmount = mayBeAmount(*m_rows.front(), m_column);
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            m_left.insert(index);
            const std::optional<double> from = isAmount ? amountIn(before(index)) : std::nullopt;
            const std::optional<double> to = isAmount ? amountIn(after(index)) : std::nullopt;
            if (from && to)
                m_amounts.push_back({index, *from, *to});
        }
    }

    Pattern run()
    {
        Pattern pattern{.table = m_rows.front()->table, .column = m_column, .type = m_type};
        addTotals(pattern);
        if (m_rows.front()->op == RowOperation::Delete)
            return pattern;
        while (pattern.rules.size() < mostRulesOfAColumn && adopt(pattern, bestRule())) { }
        if (!areFewLeft())
            adopt(pattern, range());
        if (pattern.rules.empty() || !areFewLeft()) {
            pattern.others = std::ssize(m_left);
            m_left = farOut();
            pattern.others -= std::ssize(m_left);
        }
        return withTheRestAsUnusual(std::move(pattern));
    }

    /// For a column that hardly any of its table's changed rows change.
    Pattern runOnStrays()
    {
        return withTheRestAsUnusual({.table = m_rows.front()->table, .column = m_column, .type = m_type});
    }

private:
    /// Where no rule holds, a slipped decimal point still shows: in a new value, or in the factor of a change.
    [[nodiscard]] std::set<std::size_t> farOut() const
    {
        constexpr double farFactor = 5;
        std::vector<std::pair<double, std::size_t>> sizes;
        for (std::size_t index = 0; index < m_rows.size() && mayBeAmount(*m_rows[index], m_column); ++index) {
            const double from = m_rows[index]->op == RowOperation::Insert ? 1 : amountIn(before(index)).value_or(0);
            if (const double to = amountIn(after(index)).value_or(0); from != 0 && to != 0)
                sizes.emplace_back(std::abs(to / from), index);
        }
        std::ranges::sort(sizes);
        std::set<std::size_t> far;
        const std::size_t tenth = sizes.size() / 10;
        for (const auto& [size, index] : sizes) {
            if (m_left.contains(index)
                && (size > sizes[sizes.size() - 1 - tenth].first * farFactor || size < sizes[tenth].first / farFactor))
                far.insert(index);
        }
        return far;
    }

    Pattern withTheRestAsUnusual(Pattern pattern)
    {
        pattern.unusual = std::ssize(m_left);
        for (const std::size_t index : m_left) {
            m_rows[index]->unusual << m_column;
            if (pattern.examples.size() < Pattern::mostExamples)
                pattern.examples.push_back(exampleOf(*m_rows[index]));
        }
        return pattern;
    }

    struct Candidate
    {
        Regularity rule;
        std::vector<std::size_t> rows;
    };

    [[nodiscard]] const Json& before(std::size_t index) const { return cellAt(m_rows[index]->before, m_column); }
    [[nodiscard]] const Json& after(std::size_t index) const { return cellAt(m_rows[index]->after, m_column); }
    [[nodiscard]] bool areFewLeft() const { return m_left.size() <= std::max<std::size_t>(1, m_rows.size() / 10); }

    [[nodiscard]] std::optional<double> amountIn(const Json& cell) const
    {
        const std::optional<double> number =
            cell.is_number() || m_type == ValueType::Decimal ? cellNumber(cell) : std::nullopt;
        // Past this, two whole numbers that differ may be the same real.
        return number && std::abs(*number) < 1e15 ? number : std::nullopt;
    }

    bool adopt(Pattern& pattern, Candidate candidate)
    {
        if (candidate.rows.size() < m_leastRows)
            return false;
        candidate.rule.count = std::ssize(candidate.rows);
        pattern.count += candidate.rule.count;
        pattern.rules.push_back(std::move(candidate.rule));
        for (const std::size_t index : candidate.rows)
            m_left.erase(index);
        std::erase_if(m_amounts, [this](const AmountChange& change) { return !m_left.contains(change.row); });
        return true;
    }

    /// Of two that explain as many rows, the plainer one.
    [[nodiscard]] Candidate bestRule() const
    {
        Candidate best = commonestValue();
        if (best.rows.size() == m_left.size())
            return best;
        for (const auto kind : {Regularity::Kind::Step, Regularity::Kind::Factor}) {
            AmountFit fit = (kind == Regularity::Kind::Step ? commonestStep : commonestFactor)(m_amounts);
            if (fit.rows.size() > best.rows.size() && !onlyStretches(fit, best))
                best = {{.kind = kind, .by = fit.by}, std::move(fit.rows)};
        }
        return best;
    }

    /// A factor with its rounding may take in a stray row or two beside those that a plainer rule explains.
    [[nodiscard]] bool onlyStretches(const AmountFit& fit, const Candidate& plainer) const
    {
        return plainer.rows.size() >= m_leastRows && fit.rows.size() - plainer.rows.size() < leastRowsOfARule
            && !plainer.rule.startsAlike;
    }

    [[nodiscard]] Candidate commonestValue() const
    {
        std::map<Json, std::vector<std::size_t>> rowsByValue;
        for (const std::size_t index : m_left)
            rowsByValue[after(index)].push_back(index);
        Candidate best;
        for (auto& entry : rowsByValue) {
            if (entry.second.size() > best.rows.size())
                best.rows = std::move(entry.second);
        }
        if (best.rows.empty())
            return best;
        const std::size_t first = best.rows.front();
        // Another column of the same foreign key may be hidden.
        const RowChange visible = withoutHiddenColumns(*m_rows[first]);
        const RowReference* reference = referenceIn(visible, m_column);
        Regularity& rule = best.rule;
        rule.to = cutShort(after(first));
        rule.toLabel = reference ? reference->after : QString();
        rule.startsAlike = m_rows[first]->op == RowOperation::Update
            && std::ranges::all_of(best.rows, [&](std::size_t index) { return before(index) == before(first); });
        if (rule.startsAlike) {
            rule.from = cutShort(before(first));
            rule.fromLabel = reference ? reference->before : QString();
        }
        return best;
    }

    [[nodiscard]] Candidate range() const
    {
        std::optional<AmountRange> found = rangeOfFactors(m_amounts);
        if (!found)
            return {};
        return {{.kind = Regularity::Kind::Range, .from = found->least, .to = found->most}, std::move(found->rows)};
    }

    /// NULL counts as nothing, as in SQL's own sum.
    void addTotals(Pattern& pattern) const
    {
        if (!mayBeAmount(*m_rows.front(), m_column))
            return;
        constexpr int mostDecimals = 6;
        std::array<std::vector<double>, 2> sides;
        int decimals = 0;
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            for (const bool isAfter : {false, true}) {
                const Json& cell = isAfter ? after(index) : before(index);
                const std::optional<double> amount = cell.is_null() ? 0.0 : amountIn(cell);
                if (!amount)
                    return;
                sides.at(isAfter ? 1 : 0).push_back(*amount);
                decimals = std::max(decimals, decimalsOf(*amount));
            }
        }
        // 12.9 is how a real holds 12.90.
        decimals = decimals == 1 ? 2 : std::min(decimals, mostDecimals);
        const QString from = totalOf(sides[0], decimals);
        const QString to = totalOf(sides[1], decimals);
        if (!from.isEmpty() && !to.isEmpty())
            std::tie(pattern.totalBefore, pattern.totalAfter) = std::tie(from, to);
    }

    [[nodiscard]] RowChange exampleOf(const RowChange& row) const
    {
        RowChange example = withOnlyColumns(withoutHiddenColumns(row), {m_column});
        for (Json* side : {&example.before, &example.after}) {
            if (!side->is_null())
                (*side)[m_column.toStdString()] = cutShort(cellAt(*side, m_column));
        }
        return example;
    }

    QString m_column;
    std::vector<RowChange*> m_rows;
    ValueType m_type;
    std::size_t m_leastRows;
    std::set<std::size_t> m_left;        ///< The rows that no rule explains yet.
    std::vector<AmountChange> m_amounts; ///< Those of them that go from one number to another.
};

} // namespace

std::vector<Pattern> markPatterns(RowChanges& changes)
{
    std::vector<std::pair<QString, std::vector<RowChange*>>> columns;
    std::map<std::tuple<QString, QString, RowOperation>, std::size_t> places;
    std::map<QString, std::size_t> updatedRows;
    for (RowChange& change : changes) {
        change.unusual.clear();
        if (change.indirect)
            continue;
        updatedRows[change.table] += change.op == RowOperation::Update ? 1 : 0;
        for (const QString& column : changedColumns(change)) {
            if (change.hidden.contains(column) || change.generated.contains(column))
                continue;
            const auto [place, isNew] = places.try_emplace({change.table, column, change.op}, columns.size());
            if (isNew)
                columns.emplace_back().first = column;
            columns[place->second].second.push_back(&change);
        }
    }
    std::vector<Pattern> patterns;
    for (auto& [column, rows] : columns) {
        if (rows.size() < leastRowsOfARule && rows.front()->op == RowOperation::Update
            && rows.size() * 20 <= updatedRows[rows.front()->table]) {
            patterns.push_back(PatternFinder(column, std::move(rows)).runOnStrays());
            continue;
        }
        if (rows.size() < leastRowsOfARule
            || (rows.front()->op != RowOperation::Update && !holdsFractions(rows, column)))
            continue;
        Pattern pattern = PatternFinder(column, std::move(rows)).run();
        if (!pattern.rules.empty() || pattern.unusual > 0 || !pattern.totalAfter.isEmpty())
            patterns.push_back(std::move(pattern));
    }
    return patterns;
}

} // namespace belay
