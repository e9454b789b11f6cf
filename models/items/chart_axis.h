#pragma once

#include <QString>

#include <vector>

namespace belay {

/// A range that is never empty, and the round places in it.
struct ChartAxis
{
    struct Tick
    {
        double at = 0;
        QString text;
    };

    double from = 0;
    double to = 1;
    std::vector<Tick> ticks;

    /// From 0 at `from` to 1 at `to`.
    [[nodiscard]] double shareOf(double value) const { return (value - from) / (to - from); }
};

/// Widened to round ends, with labels such as "2.5k". With `whole`, no tick lies between two integers.
ChartAxis valueAxis(double least, double most, int intervals, bool whole);
/// Not widened. A number may be a year, so its label is neither grouped nor shortened.
ChartAxis numberAxis(double least, double most, int intervals, bool whole);
/// Of milliseconds since 1970, in UTC. With `wholeDays`, no tick lies within a day.
ChartAxis timeAxis(double least, double most, int intervals, bool wholeDays);

} // namespace belay
