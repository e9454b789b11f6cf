#include "models/base/schedule.h"

#include "models/base/name_lookup.h"

#include <QLocale>
#include <QRegularExpression>

#include <QFileInfo>
#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace belay {
namespace {

constexpr qint64 secondsPerHour = 3'600;
constexpr qint64 secondsPerDay = 86'400;

struct CronField
{
    const char* name;
    int least;
    int most;
    const char* words = ""; ///< For its values, from `least` on.
};

constexpr std::array cronFields{CronField{"minute", 0, 59}, CronField{"hour", 0, 23},
                                CronField{"day of the month", 1, 31},
                                CronField{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
                                CronField{"day of the week", 0, 7, "sun mon tue wed thu fri sat"}};

/// Below the field's range for a word that it does not have.
int cronValue(const CronField& field, const QString& text)
{
    if (text.front().isDigit())
        return text.toInt();
    return field.least + static_cast<int>(QString(field.words).split(' ').indexOf(text));
}

Result<std::vector<int>> readCronField(const CronField& field, const QString& text)
{
    static const QRegularExpression form(
        R"(\A(?:\*|([0-9]{1,4}|[a-z]+)(?:-([0-9]{1,4}|[a-z]+))?)(?:/([0-9]{1,4}))?\z)");
    std::set<int> values;
    for (const QString& part : text.split(',')) {
        const QRegularExpressionMatch match = form.match(part);
        const auto has = [&match](int group) { return !match.captured(group).isEmpty(); };
        const int first = has(1) ? cronValue(field, match.captured(1)) : field.least;
        const int openEnd = has(1) && !has(3) ? first : field.most;
        const int written = has(2) ? cronValue(field, match.captured(2)) : openEnd;
        const int last = match.captured(2) == "sun" && written == 0 && first > 0 ? 7 : written;
        const int step = has(3) ? match.captured(3).toInt() : 1;
        if (!match.hasMatch() || first < field.least || last > field.most || first > last || step < 1
            || step > field.most) {
            return Error{
                ErrorCode::Invalid,
                QString("The %1 cannot be %2. Write *, a number from %3 to %4, a rising range such as 1-5, a "
                        "step such as */2, or several of those with commas.")
                    .arg(field.name, inQuotes(part), QString::number(field.least), QString::number(field.most))};
        }
        for (int value = first; value <= last; value += step)
            values.insert(value);
    }
    return std::vector(values.begin(), values.end());
}

QString spelledOut(const QString& expression)
{
    static const std::map<QString, QString> shorthands{
        {"@hourly", "0 * * * *"}, {"@daily", "0 0 * * *"},    {"@weekly", "0 0 * * 0"},  {"@monthly", "0 0 1 * *"},
        {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@midnight", "0 0 * * *"}};
    const auto found = shorthands.find(expression);
    return found == shorthands.end() ? expression : found->second;
}

QString withAnd(QStringList parts)
{
    const QString last = parts.takeLast();
    return parts.isEmpty() ? last : parts.join(", ") + " and " + last;
}

/// Three or more in a row become "first to last".
QString runsInWords(const std::vector<int>& values, const auto& word)
{
    QStringList parts;
    for (std::size_t first = 0; first < values.size(); ++first) {
        std::size_t last = first;
        while (last + 1 < values.size() && values[last + 1] == values[last] + 1)
            ++last;
        parts << word(values[first]);
        if (last >= first + 2) {
            parts.back() += " to " + word(values[last]);
            first = last;
        }
    }
    return withAnd(parts);
}

/// N if the values are every Nth of `count` from 0, and otherwise 0.
int evenStep(const std::vector<int>& values, int count)
{
    const int step = values.size() > 1 ? values[1] : 0;
    const auto isOnStep = [step](int value) { return value % step == 0; };
    const bool isEven = step > 0 && count % step == 0 && std::ssize(values) == count / step;
    return isEven && std::ranges::all_of(values, isOnStep) ? step : 0;
}

QString plainInteger(int value)
{
    return QString::number(value);
}

} // namespace

Result<QTimeZone> Schedule::zoneNamed(const QString& name)
{
    if (name.isEmpty())
        return QTimeZone::systemTimeZone().isValid() ? QTimeZone::systemTimeZone() : QTimeZone::utc();
    // Qt lists no alias, such as Etc/UTC or US/Eastern, and yet would take any word for a zone at UTC.
    const bool isKnown = QTimeZone::isTimeZoneIdAvailable(name.toUtf8())
        || (!name.contains('.') && QFileInfo("/usr/share/zoneinfo/" + name).isFile());
    if (const QTimeZone zone = isKnown ? QTimeZone(name.toUtf8()) : QTimeZone(); zone.isValid())
        return zone;
    QStringList known;
    for (const QByteArray& id : QTimeZone::availableTimeZoneIds())
        known << QString::fromUtf8(id);
    return Error{ErrorCode::Invalid,
                 QString("There is no time zone %1. Write a name such as %2.")
                     .arg(inQuotes(name), inQuotes(nearNames(name, known).value(0, "Europe/Berlin")))};
}

Result<Schedule> Schedule::parse(const QString& expression, const QTimeZone& zone)
{
    const QStringList parts = spelledOut(expression.simplified().toLower()).split(' ');
    if (parts.size() != std::ssize(cronFields)) {
        return Error{ErrorCode::Invalid,
                     "Expected five fields: the minute, the hour, the day of the month, the month and the day of the "
                     "week, as in \"0 8 * * 1-5\"."};
    }
    Schedule schedule;
    const std::array lists{&schedule.m_minutes, &schedule.m_hours, &schedule.m_days, &schedule.m_months,
                           &schedule.m_weekdays};
    for (std::size_t index = 0; index < lists.size(); ++index) {
        Result<std::vector<int>> values = readCronField(cronFields.at(index), parts.at(static_cast<qsizetype>(index)));
        if (!values)
            return values.error();
        *lists.at(index) = *std::move(values);
    }
    if (std::erase(schedule.m_weekdays, 0) > 0 && !std::ranges::binary_search(schedule.m_weekdays, 7))
        schedule.m_weekdays.push_back(7);
    schedule.m_eitherDay = !parts[2].startsWith('*') && !parts[4].startsWith('*');
    schedule.m_zone = zone;
    schedule.m_text = parts.join(' ') + ' ' + QString::fromUtf8(zone.id());

    constexpr int leapYear = 2000;
    const auto hasTheDay = [day = schedule.m_days.front()](int month) { return QDate::isValid(leapYear, month, day); };
    if (!schedule.m_eitherDay && std::ranges::none_of(schedule.m_months, hasTheDay))
        return Error{ErrorCode::Invalid, "That day never comes: none of those months has it."};
    return schedule;
}

Timestamp Schedule::nextAfter(Timestamp time) const
{
    const qint64 now = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
    const QDateTime local = QDateTime::fromSecsSinceEpoch(now, m_zone);
    // No change of the clock moves it further than this, so times of day that are further off need no closer look.
    constexpr qint64 reach = 3 * secondsPerHour;
    const qint64 wallNow = now + local.offsetFromUtc();
    std::optional<qint64> next;
    qint64 wallOfFirst = 0;
    for (QDate date = local.date().addDays(-1);; date = date.addDays(1)) {
        if (!fallsOn(date))
            continue;
        for (const int hour : m_hours) {
            for (const int minute : m_minutes) {
                const qint64 wall =
                    QDate(1970, 1, 1).daysTo(date) * secondsPerDay + hour * secondsPerHour + qint64{minute} * 60;
                if (next && wall > wallOfFirst + reach)
                    return Timestamp(std::chrono::seconds(*next));
                for (const qint64 instant : wall < wallNow - reach ? std::vector<qint64>() : instantsOf(wall)) {
                    if (instant <= now)
                        continue;
                    wallOfFirst = next ? wallOfFirst : wall;
                    next = std::min(next.value_or(instant), instant);
                }
            }
        }
    }
}

QString Schedule::inWords() const
{
    return QString("%1%2 (%3)").arg(timesInWords(), daysInWords(), QString::fromUtf8(m_zone.id()));
}

bool Schedule::fallsOn(QDate date) const
{
    const bool isDay = std::ranges::binary_search(m_days, date.day());
    const bool isWeekday = std::ranges::binary_search(m_weekdays, date.dayOfWeek());
    return std::ranges::binary_search(m_months, date.month())
        && (m_eitherDay ? isDay || isWeekday : isDay && isWeekday);
}

/// `wallSeconds` is what a clock in the zone shows, counted as if that were UTC.
std::vector<qint64> Schedule::instantsOf(qint64 wallSeconds) const
{
    const auto inUtc = [](qint64 seconds) { return QDateTime::fromSecsSinceEpoch(seconds, QTimeZone::utc()); };
    const int before = m_zone.offsetFromUtc(inUtc(wallSeconds - secondsPerDay));
    const int after = m_zone.offsetFromUtc(inUtc(wallSeconds + secondsPerDay));
    if (before == after)
        return {wallSeconds - before};
    std::vector<qint64> instants;
    for (const int offset : {before, after}) {
        if (m_zone.offsetFromUtc(inUtc(wallSeconds - offset)) == offset)
            instants.push_back(wallSeconds - offset);
    }
    if (m_hours.size() == 24)
        return instants;
    if (!instants.empty())
        return {instants.front()};
    return {m_zone.nextTransition(inUtc(wallSeconds - after)).atUtc.toSecsSinceEpoch()};
}

QString Schedule::timesInWords() const
{
    const auto clock = [](int hour, int minute) { return QTime(hour, minute).toString("HH:mm"); };
    if (m_hours.size() * m_minutes.size() <= 4) {
        QStringList times;
        for (const int hour : m_hours) {
            for (const int minute : m_minutes)
                times << clock(hour, minute);
        }
        return "At " + withAnd(times);
    }
    const int minuteStep = evenStep(m_minutes, 60);
    const int hourStep = evenStep(m_hours, 24);
    const bool isOneSpan = m_hours.back() - m_hours.front() + 1 == std::ssize(m_hours);
    const QString span = hourStep == 1 ? QString()
        : isOneSpan                    ? QString(" from %1 to %2")
                          .arg(clock(m_hours.front(), m_minutes.front()), clock(m_hours.back(), m_minutes.back()))
                    : " of the hours " + runsInWords(m_hours, plainInteger);
    if (minuteStep > 0)
        return (minuteStep == 1 ? QString("Every minute") : QString("Every %1 minutes").arg(minuteStep)) + span;
    const QString past =
        m_minutes == std::vector{0} ? QString() : " at " + runsInWords(m_minutes, plainInteger) + " past";
    if (hourStep > 1)
        return QString("Every %1 hours").arg(hourStep) + past;
    return (isOneSpan ? "Every hour" : "In each") + (isOneSpan ? past + span : span + past);
}

QString Schedule::daysInWords() const
{
    const QLocale english(QLocale::English);
    const QString weekdays = " on " + runsInWords(m_weekdays, [&english](int day) { return english.dayName(day); });
    const QString months = runsInWords(m_months, [&english](int month) { return english.monthName(month); });
    const QString days = (m_days.size() == 1 ? " on day " : " on days ") + runsInWords(m_days, plainInteger) + " of ";
    const bool allDays = m_days.size() == 31;
    const bool allWeekdays = m_weekdays.size() == 7;
    const bool allMonths = m_months.size() == 12;
    const QString inMonths = allMonths ? QString() : " in " + months;
    if (m_eitherDay ? allDays || allWeekdays : allDays && allWeekdays)
        return (timesInWords().startsWith("At") ? " every day" : "") + inMonths;
    if (allDays)
        return weekdays + inMonths;
    if (allWeekdays)
        return days + (allMonths ? "each month" : months);
    return days + "the month" + (m_eitherDay ? " and" : " if that falls") + weekdays + inMonths;
}

} // namespace belay
