#include "models/items/chart_axis.h"

#include <QDateTime>
#include <QLocale>
#include <QTimeZone>

#include <array>
#include <cmath>

namespace belay {
namespace {

/// 1, 2 or 5 times a power of ten.
double roundStep(double atLeast, bool whole)
{
    const double power = std::pow(10.0, std::floor(std::log10(atLeast)));
    const double ratio = atLeast / power;
    return std::max(power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10), whole ? 1.0 : 0.0);
}

/// Values that are equal, or too close for a double to tell their ticks apart, get room around them.
void spread(double& least, double& most)
{
    const double size = std::max(std::abs(least), std::abs(most));
    if (most - least > std::max(size * 1e-10, 1e-300))
        return;
    const double room = size < 1e-300 ? 1 : size / 10;
    least -= least == 0 ? 0 : room;
    most += room;
}

QString shortFigure(double value, double step, double largest)
{
    if (value == 0)
        return "0";
    if (largest >= 1e15 || step < 1e-6)
        return QString::number(value, 'g', 12);
    const auto decimalsOf = [](double gap) {
        return std::max(0, static_cast<int>(std::ceil(-std::log10(gap) - 1e-9)));
    };
    const QLocale english(QLocale::English);
    for (const auto& [unit, sign] : {std::pair{1e12, "T"}, {1e9, "B"}, {1e6, "M"}, {1e3, "k"}}) {
        if (largest >= std::max(unit, 1e4) && decimalsOf(step / unit) <= 1)
            return english.toString(value / unit, 'f', decimalsOf(step / unit)) + sign;
    }
    return english.toString(value, 'f', decimalsOf(step));
}

void addMultiples(ChartAxis& axis, double step, const auto& text)
{
    const auto last = static_cast<qint64>(std::floor(axis.to / step + 1e-9));
    for (auto multiple = static_cast<qint64>(std::ceil(axis.from / step - 1e-9)); multiple <= last; ++multiple) {
        const double at = static_cast<double>(multiple) * step;
        axis.ticks.push_back({at, text(at)});
    }
}

QDateTime utcAt(double milliseconds)
{
    return QDateTime::fromMSecsSinceEpoch(static_cast<qint64>(milliseconds), QTimeZone::utc());
}

void addMonths(ChartAxis& axis, double atLeast)
{
    const int months = atLeast <= 1 ? 1
        : atLeast <= 3              ? 3
        : atLeast <= 6              ? 6
                                    : 12 * static_cast<int>(roundStep(atLeast / 12, true));
    const QDate first = utcAt(axis.from).date();
    for (int month = (first.year() * 12 + first.month() - 1) / months * months;; month += months) {
        const QDate date(std::max(1, month / 12), month % 12 + 1, 1);
        const auto at = static_cast<double>(date.startOfDay(QTimeZone::utc()).toMSecsSinceEpoch());
        if (at > axis.to)
            return;
        if (at >= axis.from)
            axis.ticks.push_back({at, QLocale().toString(date, months < 12 ? "MMM yyyy" : "yyyy")});
    }
}

} // namespace

ChartAxis valueAxis(double least, double most, int intervals, bool whole)
{
    spread(least, most);
    const double step = roundStep((most - least) / std::max(1, intervals), whole);
    ChartAxis axis{std::floor(least / step) * step, std::ceil(most / step) * step};
    const double largest = std::max(std::abs(axis.from), std::abs(axis.to));
    addMultiples(axis, step, [step, largest](double at) { return shortFigure(at, step, largest); });
    return axis;
}

ChartAxis numberAxis(double least, double most, int intervals, bool whole)
{
    spread(least, most);
    ChartAxis axis{least, most};
    addMultiples(axis, roundStep((most - least) / std::max(2, intervals), whole),
                 [](double at) { return QString::number(at, 'g', 12); });
    return axis;
}

ChartAxis timeAxis(double least, double most, int intervals, bool wholeDays)
{
    constexpr double minute = 60'000;
    constexpr double hour = 60 * minute;
    constexpr double day = 24 * hour;
    constexpr std::array steps{1e3,  5e3,      15e3,     30e3,      minute, 5 * minute, 15 * minute, 30 * minute,
                               hour, 3 * hour, 6 * hour, 12 * hour, day,    2 * day,    7 * day,     14 * day};
    const double room = most - least >= 2e3 ? 0 : wholeDays ? day : 2e3;
    ChartAxis axis{least - room, most + room};
    const double atLeast = std::max((axis.to - axis.from) / std::max(3, intervals), wholeDays ? day : 0);
    const auto* const step = std::ranges::lower_bound(steps, atLeast);
    if (step == steps.end()) {
        addMonths(axis, atLeast / (30 * day));
        return axis;
    }
    addMultiples(axis, *step, [&axis, step](double at) {
        const QString clock = *step < minute ? "HH:mm:ss" : "HH:mm";
        const bool isMidnight = std::fmod(at, day) == 0;
        return QLocale().toString(utcAt(at), isMidnight ? "MMM d" : axis.ticks.empty() ? "MMM d, " + clock : clock);
    });
    return axis;
}

} // namespace belay
