#pragma once

#include "models/base/result.h"
#include "models/base/timestamp.h"

#include <QTimeZone>

#include <vector>

namespace belay {

/// A cron expression in a time zone.
///
/// Daylight saving is treated as cron treats it. A time of day that is skipped comes as the clock changes, and one
/// that is repeated comes once. A schedule for every hour follows the time that really passes.
class Schedule
{
public:
    /// An empty zone means this machine's.
    static Result<QTimeZone> zoneNamed(const QString& name);
    /// Five fields, or a shorthand such as "@daily". It refuses a day that never comes.
    static Result<Schedule> parse(const QString& expression, const QTimeZone& zone);

    [[nodiscard]] Timestamp nextAfter(Timestamp time) const;
    [[nodiscard]] QString inWords() const;
    /// Differs whenever the times do.
    [[nodiscard]] const QString& text() const { return m_text; }

private:
    Schedule() = default;

    [[nodiscard]] bool fallsOn(QDate date) const;
    [[nodiscard]] std::vector<qint64> instantsOf(qint64 wallSeconds) const;
    [[nodiscard]] QString timesInWords() const;
    [[nodiscard]] QString daysInWords() const;

    QString m_text;
    QTimeZone m_zone;
    // Each is sorted. Monday is 1 and Sunday 7.
    std::vector<int> m_minutes;
    std::vector<int> m_hours;
    std::vector<int> m_days;
    std::vector<int> m_months;
    std::vector<int> m_weekdays;
    bool m_eitherDay = false; ///< Both kinds of day are given, so one of them is enough.
};

} // namespace belay
