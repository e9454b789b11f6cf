#include "models/records/dashboard_filter.h"

#include "models/base/cell.h"
#include "models/base/name_lookup.h"

#include <QRegularExpression>

namespace belay {
namespace {

std::optional<DayRange> periodIn(const QString& text, QDate today)
{
    static const QRegularExpression lastDays(R"(\Alast ([1-9]\d{0,3}) days\z)");
    static const QRegularExpression written(R"(\A(\d{4})(?:-(\d\d)(?:-(\d\d))?)?\z)");
    const auto months = [](QDate first, int count) { return DayRange{first, first.addMonths(count).addDays(-1)}; };
    const int back = text.startsWith("last") || text == "yesterday" ? -1 : 0;
    if (text == "today" || text == "yesterday")
        return DayRange{today.addDays(back), today.addDays(back)};
    if (text == "this month" || text == "last month")
        return months(QDate(today.year(), today.month(), 1).addMonths(back), 1);
    if (text == "this year" || text == "last year")
        return months(QDate(today.year() + back, 1, 1), 12);
    if (const QRegularExpressionMatch days = lastDays.match(text); days.hasMatch())
        return DayRange{today.addDays(1 - days.captured(1).toInt()), today};
    const QRegularExpressionMatch parts = written.match(text);
    const auto part = [&parts](int group) { return parts.hasCaptured(group) ? parts.captured(group).toInt() : 1; };
    const QDate first(part(1), part(2), part(3));
    if (!parts.hasMatch() || !first.isValid())
        return text.isEmpty() ? std::optional(DayRange()) : std::nullopt;
    return parts.hasCaptured(3) ? DayRange{first, first} : months(first, parts.hasCaptured(2) ? 1 : 12);
}

/// July is compared with June, and not with the 31 days before it.
DayRange rangeBefore(DayRange range)
{
    const QDate end = range.last.addDays(1);
    const int months = (end.year() - range.first.year()) * 12 + end.month() - range.first.month();
    const bool isWholeMonths = range.first.day() == 1 && end.day() == 1;
    return {isWholeMonths ? range.first.addMonths(-months) : range.first.addDays(end.daysTo(range.first)),
            range.first.addDays(-1)};
}

Json numberCellIn(const QString& text)
{
    const Result<Json> number = parseJson(text.toUtf8());
    return number && number->is_number() ? *number : Json();
}

Json dayCell(QDate day)
{
    return day.isValid() ? Json(day.toString(Qt::ISODate)) : Json();
}

bool takesDays(const FilterSpec& filter)
{
    return filter.type == FilterType::Date || filter.type == FilterType::DateRange;
}

} // namespace

QStringList periodsInWords()
{
    return {"today", "yesterday", "last 7 days", "last 30 days", "this month", "last month", "this year", "last year"};
}

std::optional<DayRange> dayRangeIn(const QString& text, QDate today)
{
    const QStringList ends = text.toLower().split("..");
    const std::optional<DayRange> from = periodIn(ends.front().simplified(), today);
    const std::optional<DayRange> to = periodIn(ends.back().simplified(), today);
    if (!from || !to || ends.size() > 2 || (to->last.isValid() && to->last < from->first))
        return std::nullopt;
    return DayRange{from->first, to->last};
}

Result<Json> chosenFilters(const Filters& filters, const Json& given)
{
    if (!given.is_object())
        return Error{ErrorCode::Invalid, "Give each filter by its name, as in filter.since=2026-07-01."};
    if (const std::optional<QString> unknown = firstUnknownKey(given, namesOf(filters)))
        return unknownName("filter", *unknown, namesOf(filters));
    Json chosen = Json::object();
    for (const FilterSpec& filter : filters) {
        const Json& value = cellAt(given, filter.name);
        const QString text = value.is_null() ? filter.defaultValue : cellText(value);
        const char* expected = nullptr;
        if (filter.type == FilterType::Number && !text.isEmpty() && numberCellIn(text).is_null())
            expected = "a number, such as 12.5";
        else if (takesDays(filter) && !dayRangeIn(text, QDate::currentDate()))
            expected = R"(days, such as 2026-07-01, 2026-07, 2026-07-01..2026-07-15 or "last month")";
        if (expected)
            return Error{ErrorCode::Invalid,
                         QString("The filter %1 takes %2, not %3.").arg(filter.name, expected, inQuotes(text))};
        chosen[filter.name.toStdString()] = text;
    }
    return chosen;
}

std::optional<Json> boundFilters(const Filters& filters, const Json& chosen, QDate today, Period period)
{
    Json cells = Json::object();
    bool hasMoved = false;
    for (const FilterSpec& filter : filters) {
        const std::string name = filter.name.toStdString();
        const QString text = stringIn(cellAt(chosen, filter.name));
        DayRange days = dayRangeIn(text, today).value_or(DayRange());
        if (filter.type != FilterType::DateRange) {
            cells[name] = text.isEmpty()            ? Json()
                : filter.type == FilterType::Number ? numberCellIn(text)
                : filter.type == FilterType::Date   ? dayCell(days.first)
                                                    : Json(text);
            continue;
        }
        if (period == Period::Before && days.first.isValid() && days.last.isValid()) {
            days = rangeBefore(days);
            hasMoved = true;
        }
        cells[name + "_from"] = dayCell(days.first);
        cells[name + "_to"] = dayCell(days.last);
        cells[name + "_after"] = dayCell(days.last.addDays(1));
    }
    return period == Period::Chosen || hasMoved ? std::optional<Json>(std::in_place, std::move(cells)) : std::nullopt;
}

QString filterInWords(const FilterSpec& filter, const QString& text, QDate today)
{
    const std::optional<DayRange> days = takesDays(filter) ? dayRangeIn(text, today) : std::nullopt;
    if (text.isEmpty() || !days)
        return text.isEmpty() ? "any" : text;
    QString first = days->first.toString(Qt::ISODate);
    const QString last = days->last.toString(Qt::ISODate);
    if (filter.type == FilterType::Date || first == last)
        return first;
    return first.isEmpty() ? "until " + last : last.isEmpty() ? "from " + first : first + " to " + last;
}

} // namespace belay
