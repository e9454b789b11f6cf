#include "models/records/amounts.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace belay {
namespace {

/// The last digits of a real are what arithmetic leaves behind.
constexpr double realNoise = 1e-13;

double roundedTo(double value, int decimals)
{
    const double scale = std::pow(10.0, decimals);
    return std::round(value * scale) / scale;
}

/// The unit to which the new values were rounded. A mistake may have more decimals than the rest, so it does not count.
double roundingUnit(const std::vector<AmountChange>& changes)
{
    std::vector<int> decimals;
    decimals.reserve(changes.size());
    for (const AmountChange& change : changes)
        decimals.push_back(decimalsOf(change.after));
    std::ranges::sort(decimals);
    return std::pow(10.0, -decimals[(decimals.size() - 1) * 9 / 10]);
}

struct FactorSpan
{
    std::size_t row = 0;
    double least = 0;
    double most = 0;
};

double shortestBetween(double least, double most)
{
    const double middle = (least + most) / 2;
    for (int decimals = 0; decimals < 15; ++decimals) {
        if (const double value = roundedTo(middle, decimals); value >= least && value <= most)
            return value;
    }
    return middle;
}

/// The factor that lies within the most spans.
AmountFit mostCovered(const std::vector<FactorSpan>& spans)
{
    std::vector<std::pair<double, bool>> edges;
    edges.reserve(2 * spans.size());
    for (const FactorSpan& span : spans) {
        edges.emplace_back(span.least, false);
        edges.emplace_back(span.most, true);
    }
    std::ranges::sort(edges);
    std::size_t best = 0;
    int depth = 0;
    int deepest = 0;
    for (std::size_t index = 0; index < edges.size(); ++index) {
        depth += edges[index].second ? -1 : 1;
        if (depth > deepest) {
            deepest = depth;
            best = index;
        }
    }
    if (deepest == 0)
        return {};
    AmountFit fit{shortestBetween(edges[best].first, edges[best + 1].first)};
    for (const FactorSpan& span : spans) {
        if (span.least <= fit.by && fit.by <= span.most)
            fit.rows.push_back(span.row);
    }
    return fit;
}

} // namespace

int decimalsOf(double value)
{
    constexpr int most = 15;
    int decimals = 0;
    while (decimals < most && std::abs(roundedTo(value, decimals) - value) > std::abs(value) * 1e-15)
        ++decimals;
    return decimals;
}

AmountFit commonestStep(const std::vector<AmountChange>& changes)
{
    double largest = 1;
    for (const AmountChange& change : changes)
        largest = std::max({largest, std::abs(change.before), std::abs(change.after)});
    const int decimals = std::clamp(13 - static_cast<int>(std::log10(largest)), 0, 9);
    std::map<double, std::vector<std::size_t>> rowsByStep;
    for (const AmountChange& change : changes)
        rowsByStep[roundedTo(change.after - change.before, decimals)].push_back(change.row);
    AmountFit best;
    for (auto& [step, rows] : rowsByStep) {
        if (step != 0 && rows.size() > best.rows.size())
            best = {step, std::move(rows)};
    }
    return best;
}

AmountFit commonestFactor(const std::vector<AmountChange>& changes)
{
    if (changes.empty())
        return {};
    const double unit = roundingUnit(changes);
    AmountFit best;
    // How far below the result the exact product may have been, in units: rounded, cut off, or rounded up.
    for (const double below : {0.5, 0.0, 1.0}) {
        std::vector<FactorSpan> spans;
        for (const AmountChange& change : changes) {
            if (change.before == 0)
                continue;
            const double noise = std::abs(change.after) * realNoise;
            const double one = (change.after - below * unit - noise) / change.before;
            const double other = (change.after + (1 - below) * unit + noise) / change.before;
            if (std::isfinite(one + other))
                spans.push_back({change.row, std::min(one, other), std::max(one, other)});
        }
        // Another way of rounding must explain clearly more, or it would only be stretched over a mistake.
        AmountFit fit = mostCovered(spans);
        if (fit.by != 1 && fit.rows.size() > best.rows.size() + best.rows.size() / 10)
            best = std::move(fit);
    }
    return best;
}

std::optional<AmountRange> rangeOfFactors(const std::vector<AmountChange>& changes)
{
    std::vector<double> factors;
    for (const AmountChange& change : changes) {
        if (change.before != 0 && std::isfinite(change.after / change.before))
            factors.push_back(change.after / change.before);
    }
    if (factors.empty())
        return std::nullopt;
    std::ranges::sort(factors);
    const double median = factors[factors.size() / 2];
    const auto isWithin = [median](double factor, double times) {
        return median > 0 && factor >= median / times && factor <= median * times;
    };
    const auto close = std::ranges::count_if(factors, [&isWithin](double factor) { return isWithin(factor, 2); });
    if (close * 10 < std::ssize(changes) * 9)
        return std::nullopt;
    AmountRange range{median, median};
    for (const AmountChange& change : changes) {
        if (change.before == 0 || !isWithin(change.after / change.before, 4))
            continue;
        range.least = std::min(range.least, change.after / change.before);
        range.most = std::max(range.most, change.after / change.before);
        range.rows.push_back(change.row);
    }
    return range;
}

QString totalOf(const std::vector<double>& amounts, int decimals)
{
    long double total = 0;
    long double size = 0;
    for (const double amount : amounts) {
        total += amount;
        size += std::abs(amount);
    }
    if (size * std::pow(10.0L, decimals) >= 1e15L)
        return {};
    // Adding zero turns a negative zero into a plain one.
    return QString::number(roundedTo(static_cast<double>(total), decimals) + 0.0, 'f', decimals);
}

} // namespace belay
