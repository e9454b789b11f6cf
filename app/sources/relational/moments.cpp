#include "app/sources/relational/moments.h"

#include "models/base/cell.h"

#include <QDate>
#include <QRegularExpression>

#include <cmath>

namespace belay::relational {
namespace {

constexpr qsizetype longestTime = 45;

qint64 microsOf(Timestamp time)
{
    return time.time_since_epoch().count() * 1000;
}

qint64 withinDay(qint64 micros)
{
    return (micros % microsInDay + microsInDay) % microsInDay;
}

std::optional<Moment> writtenMoment(const QString& text)
{
    static const QRegularExpression spelt(R"(\A(?:(\d{4})-(\d\d)-(\d\d)[ T]?)?(?:(\d\d):(\d\d)(?::(\d\d)(\.\d+)?)?)"
                                          R"((?:(Z)|([+-])(\d\d):?(\d\d)?:?(\d\d)?)?)?\z)");
    static const QRegularExpression packed(R"(\A(20\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d))?\z)");
    QRegularExpressionMatch parts = spelt.match(text);
    if (!parts.hasMatch())
        parts = packed.match(text);
    const auto number = [&parts](int group) { return parts.capturedView(group).toInt(); };
    const auto seconds = [&](int first) {
        return number(first) * 3600LL + number(first + 1) * 60LL + number(first + 2);
    };
    const QDate date(number(1), number(2), number(3));
    if (!parts.hasMatch() || text.isEmpty() || (parts.hasCaptured(1) && !date.isValid()))
        return std::nullopt;

    Moment moment{.isTimeOfDay = !parts.hasCaptured(1)};
    const qint64 time = seconds(4) * microsInSecond + std::llround(parts.capturedView(7).toDouble() * microsInSecond);
    // Zeros at its end are all that shows of date_trunc.
    for (const qint64 unit : {qint64{1000}, microsInSecond, 60 * microsInSecond, 3600 * microsInSecond, microsInDay})
        moment.precision = time % unit == 0 ? unit : moment.precision;
    if (parts.hasCaptured(8) || parts.hasCaptured(9))
        moment.zone = seconds(10) * (parts.capturedView(9) == u"-" ? -microsInSecond : microsInSecond);
    moment.micros =
        (moment.isTimeOfDay ? 0 : QDate(1970, 1, 1).daysTo(date) * microsInDay) + time - moment.zone.value_or(0);
    return moment;
}

std::optional<Moment> countedMoment(const QString& text)
{
    constexpr double earliest = 1.5e9;
    constexpr double latest = 4e9;
    constexpr double julianDayOf1970 = 2440587.5;
    const double number = text.toDouble();
    const bool isWhole = !text.contains('.');
    const auto moment = [](double seconds, qint64 precision) {
        return seconds >= earliest && seconds <= latest
            ? std::optional(Moment{std::llround(seconds * microsInSecond), 0, precision})
            : std::nullopt;
    };
    if (number < earliest)
        return isWhole ? std::nullopt : moment((number - julianDayOf1970) * 86'400, 1000);
    double seconds = number;
    while (seconds > latest && seconds < 1e20)
        seconds /= 1000;
    return moment(seconds, seconds == std::floor(seconds) ? microsInSecond : 1000);
}

} // namespace

bool Moment::isBetween(Timestamp start, Timestamp end, std::chrono::seconds localZone) const
{
    // A cast rounds to the nearest second, and the clock that we read has no microseconds.
    const qint64 first = microsOf(start) - precision;
    const qint64 length = microsOf(end) + std::min(precision, microsInSecond) + 1000 - first;
    const auto fits = [&](qint64 time) {
        const qint64 offset = isTimeOfDay ? withinDay(time - first) : time - first;
        return offset >= 0 && offset <= length;
    };
    return fits(micros) || (!zone && fits(micros - localZone.count() * microsInSecond));
}

bool Moment::leadsTo(const Moment& later, Milliseconds least, Milliseconds most) const
{
    const qint64 slack = std::min(precision, later.precision);
    const qint64 lead = later.micros - micros - (least.count() * 1000 - slack);
    const qint64 room = (most - least).count() * 1000 + 2 * slack;
    if (isTimeOfDay != later.isTimeOfDay || zone.has_value() != later.zone.has_value())
        return false;
    return isTimeOfDay ? withinDay(lead) < room : lead > 0 && lead < room;
}

std::optional<Moment> momentIn(const QString& text)
{
    if (text.size() < 8 || text.size() > longestTime || !text.front().isDigit())
        return std::nullopt;
    const std::optional<Moment> written = writtenMoment(text);
    return written ? written : countedMoment(text);
}

std::optional<Moment> momentIn(const Json& cell)
{
    return cell.is_number() || cell.is_string() ? momentIn(cellText(cell)) : std::nullopt;
}

bool isTimeSince(const Json& cell, Timestamp since, const Circumstances& now)
{
    std::optional<Moment> moment = momentIn(cell);
    if (!moment || moment->isTimeOfDay)
        return false;
    moment->precision = std::min(moment->precision, microsInSecond);
    return moment->isBetween(since - clockMargin, now.end + clockMargin, now.zone);
}

} // namespace belay::relational
