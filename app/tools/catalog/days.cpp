#include "app/tools/catalog/days.h"

#include "models/base/name_lookup.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

/// Numbers count in UTC.
Json startOfDay(QDate day, TimeForm form)
{
    constexpr qint64 secondsPerDay = 86'400;
    const qint64 seconds = QDate(1970, 1, 1).daysTo(day) * secondsPerDay;
    switch (form) {
    case TimeForm::UnixSeconds:
        return seconds;
    case TimeForm::UnixMilliseconds:
        return seconds * 1000;
    case TimeForm::JulianDay:
        return static_cast<double>(day.toJulianDay()) - 0.5;
    case TimeForm::Digits:
        return day.toString("yyyyMMdd").toInt();
    default:
        return day.toString(Qt::ISODate);
    }
}

Result<TimeForm> timeFormAt(Source& source, const QString& type, const ObjectQuery::Condition& condition)
{
    if (condition.fieldType.startsWith("timestamp with"))
        return TimeForm::Iso;
    const Result<Rows> values = runQuery(source, someValuesOf(type, condition.field));
    if (!values)
        return values.error();
    const Json example = exampleTimeIn(*values);
    // SQLite would hold every one of them to be less than the day's text.
    const auto isNumber = [](const Json& row) { return row.front().is_number(); };
    if (example.is_null() && !condition.fieldType.isEmpty() && !values->rows.empty()
        && std::ranges::all_of(values->rows, isNumber)) {
        return Error{ErrorCode::Invalid,
                     QString("%1 holds numbers such as %2, which do not show how they count time. Give a number.")
                         .arg(inQuotes(condition.field), shown(values->rows.front().front()))};
    }
    if (timeFormOf(example) != TimeForm::OtherText)
        return timeFormOf(example);
    return Error{ErrorCode::Invalid,
                 QString("%1 holds dates as text such as %2, which does not sort by time. Match that form with = or "
                         "like, or take it apart in run_sql.")
                     .arg(inQuotes(condition.field), shown(example))};
}

void coverWholeDays(ObjectQuery::Condition& condition, const Json& cells, TimeForm form)
{
    using enum Comparison;
    const Comparison op = condition.op;
    for (const Json& cell : cells) {
        const QDate day = bareDayIn(cell);
        if (!day.isValid())
            continue;
        if (op == Less || op == AtLeast) {
            condition.value = startOfDay(day, form);
        } else if (op == AtMost || op == Greater) {
            condition.op = op == AtMost ? Less : AtLeast;
            condition.value = startOfDay(day.addDays(1), form);
        } else {
            condition.days[cell] = {startOfDay(day, form), startOfDay(day.addDays(1), form)};
        }
    }
}

} // namespace

TimeForm timeFormOf(const Json& cell)
{
    static const QRegularExpression iso(R"(\A\d{4}-\d\d-\d\d(\z|[ T]\d\d:))");
    static const QRegularExpression other(R"(\A(\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}/\d\d?/\d\d?)(\z| \d\d?:))");
    if (cell.is_string()) {
        const QString text = stringIn(cell);
        return text.contains(iso) ? TimeForm::Iso : text.contains(other) ? TimeForm::OtherText : TimeForm::None;
    }
    const double number = cell.is_number() ? cell.get<double>() : 0;
    if (number > 2.3e6 && number < 2.6e6)
        return TimeForm::JulianDay;
    if (number > 1.8e7 && number < 2.2e7)
        return TimeForm::Digits;
    if (number > 1e8 && number < 1e10)
        return TimeForm::UnixSeconds;
    return number > 1e11 && number < 1e13 ? TimeForm::UnixMilliseconds : TimeForm::None;
}

QDate bareDayIn(const Json& cell)
{
    const QString text = stringIn(cell);
    // The last of all days only ever stands for "no end", and none follows it.
    return text.size() == 10 && text != "9999-12-31" && timeFormOf(cell) == TimeForm::Iso
        ? QDate::fromString(text, Qt::ISODate)
        : QDate();
}

ObjectQuery someValuesOf(const QString& type, const QString& field)
{
    return {.type = type, .fields = {field}, .where = {{field, Comparison::NotNull}}, .limit = 20};
}

Json exampleTimeIn(const Rows& values)
{
    Json example;
    for (const Json& row : values.rows) {
        const Json& cell = row.front();
        if (timeFormOf(cell) != TimeForm::None && (example.is_null() || bareDayIn(example).isValid()))
            example = cell;
    }
    return example;
}

Result<ObjectQuery> withWholeDays(Source& source, ObjectQuery query)
{
    std::map<QString, TimeForm> forms;
    for (ObjectQuery::Condition& condition : query.where) {
        const Json cells = condition.value.is_array() ? condition.value : Json::array({condition.value});
        const auto isDay = [](const Json& cell) { return bareDayIn(cell).isValid(); };
        if (!condition.takesWholeDays || std::none_of(cells.begin(), cells.end(), isDay))
            continue;
        if (!forms.contains(condition.field)) {
            const Result<TimeForm> form = timeFormAt(source, query.type, condition);
            if (!form)
                return form.error();
            forms[condition.field] = *form;
        }
        if (const TimeForm form = forms[condition.field]; form != TimeForm::None)
            coverWholeDays(condition, cells, form);
    }
    return query;
}

} // namespace belay
