#pragma once

/// Recognising a time by its value, whatever the type of its column.

#include "app/sources/relational/session.h"

namespace belay::relational {

constexpr qint64 microsInSecond = 1'000'000;
constexpr qint64 microsInDay = 86'400 * microsInSecond;

/// A date, a time of day or both, as ISO 8601 writes them.
constexpr auto timePattern = R"(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d){0,2})?)?)"
                             R"(|\d\d:\d\d:\d\d(?:\.\d+)?(?:[+-]\d\d(?::\d\d)?)?)";

struct Moment
{
    qint64 micros = 0;          ///< Since 1970: in UTC if it has a zone, and otherwise as it reads.
    std::optional<qint64> zone; ///< In microseconds.
    qint64 precision = 1;       ///< It may stand for a time that much later or, by rounding, earlier.
    bool isTimeOfDay = false;

    [[nodiscard]] qint64 asItReads() const { return micros + zone.value_or(0); }
    /// Whether it is a time from `start` to `end`. Without a zone it may be in UTC or the database's local time.
    [[nodiscard]] bool isBetween(Timestamp start, Timestamp end, std::chrono::seconds localZone) const;
    /// Whether `later` is ahead of it by no less than `least` and no more than `most`.
    [[nodiscard]] bool leadsTo(const Moment& later, Milliseconds least, Milliseconds most) const;
};

/// From ISO 8601, from digits such as 20300131235959, or from a number of seconds, milliseconds, microseconds or
/// nanoseconds since 1970 or a Julian day, if that gives a year near ours.
std::optional<Moment> momentIn(const QString& text);
std::optional<Moment> momentIn(const Json& cell);

/// Whether the cell is a time, to the second or better, from `since` up to the end of `now`.
bool isTimeSince(const Json& cell, Timestamp since, const Circumstances& now);

/// Clocks of an application and its database differ a little, and a transaction takes its time from its start.
constexpr Milliseconds clockMargin(2000);

} // namespace belay::relational
