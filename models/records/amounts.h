#pragma once

/// What many changes of a number have in common.

#include <QString>

#include <optional>
#include <vector>

namespace belay {

struct AmountChange
{
    std::size_t row = 0;
    double before = 0;
    double after = 0;
};

/// A step or a factor, and the rows that it explains.
struct AmountFit
{
    double by = 0;
    std::vector<std::size_t> rows;
};

/// How many digits follow the point, up to the 15 in all that a real holds.
int decimalsOf(double value);

AmountFit commonestStep(const std::vector<AmountChange>& changes);

/// The results may have been rounded to the nearest, down or up. Of the factors that fit, it gives the shortest.
AmountFit commonestFactor(const std::vector<AmountChange>& changes);

/// Rows whose factors differ, but are of one size.
struct AmountRange
{
    double least = 0;
    double most = 0;
    std::vector<std::size_t> rows;
};

/// None unless nearly all of the factors are close together. It leaves out only those that are far from the rest.
std::optional<AmountRange> rangeOfFactors(const std::vector<AmountChange>& changes);

/// With so many decimals. Empty if the sum has more digits than could be added exactly.
QString totalOf(const std::vector<double>& amounts, int decimals);

} // namespace belay
