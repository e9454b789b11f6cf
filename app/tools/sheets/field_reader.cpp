#include "app/tools/sheets/field_reader.h"

#include "app/tools/sheets/spellings.h"
#include "models/base/cell.h"
#include "models/base/name_lookup.h"
#include "models/base/sql_text.h"
#include "models/base/text.h"

#include <QRegularExpression>
#include <QUuid>

#include <algorithm>

namespace belay::sheets {
namespace {

constexpr qsizetype dayLength = 10;

std::optional<QString> flagIn(const QString& text)
{
    static const QStringList words{"false", "true", "no", "yes", "0", "1", "f", "t", "n", "y"};
    const qsizetype index = words.indexOf(text.toLower());
    return index < 0 ? std::nullopt : std::optional<QString>(index % 2 == 1 ? "TRUE" : "FALSE");
}

/// The reading that the habit gives, or without one the reading that there is no doubt about.
template<class Habit>
FieldReader::Reading eitherWay(const std::optional<Habit>& habit, const auto& reading, const QString& what,
                               const QString& setting)
{
    const std::optional<QString> first = reading(habit.value_or(Habit(0)));
    const std::optional<QString> second = habit ? first : reading(Habit(1));
    if (first && second && first != second)
        return {{}, QString("could be %1 or %2").arg(*first, *second), setting};
    if (first || second)
        return {first ? *first : *second};
    const bool fitsOtherwise = reading(Habit(0)) || reading(Habit(1));
    return {{}, fitsOtherwise ? QString("is not written as the other %1s are").arg(what) : "is no " + what};
}

template<class Habit>
void settle(std::optional<Habit>& habit, const auto& reading)
{
    if (!habit && reading(Habit(0)).has_value() != reading(Habit(1)).has_value())
        habit = Habit(reading(Habit(0)) ? 0 : 1);
}

} // namespace

FieldReader::FieldReader(Field field, const std::vector<Json>& samples)
    : m_field(std::move(field)), m_kind(kindOf(m_field, samples))
{
    static const QRegularExpression clock(R"(\A.{10}[ T][\d:.]+)");
    static const QRegularExpression digit(R"(\d)");
    static const QRegularExpression length(R"(char[a-z ]*\((\d+)\))", QRegularExpression::CaseInsensitiveOption);
    if (!samples.empty())
        m_timeForm = clock.match(stringIn(samples.front())).captured().replace(digit, "0");
    m_longest = length.match(m_field.type).captured(1).toLongLong();
}

FieldReader::Kind FieldReader::kindOf(const Field& field, const std::vector<Json>& samples)
{
    static const QRegularExpression whole(R"(\A(unsigned )?(tiny|small|medium|big ?)?int(eger|\d)?(\(\d+\))?\z)");
    static const QRegularExpression number(R"(\A(numeric|decimal|real|double|float|money|number)[^\[]*\z)");
    static const QRegularExpression isoDay(R"(\A\d{4}-\d\d-\d\d([ T]\d\d:\d\d[-+:.\dZ]*)?\z)");
    const QString type = field.type.toLower();
    const auto all = [&samples](const auto& test) { return !samples.empty() && std::ranges::all_of(samples, test); };
    if (type == "boolean" || type == "bool")
        return Kind::Flag;
    if (type.contains(whole))
        return Kind::Whole;
    if (type.contains(number) || all([](const Json& cell) { return cell.is_number(); }))
        return Kind::Number;
    const bool hasClock =
        std::ranges::any_of(samples, [](const Json& cell) { return stringIn(cell).size() > dayLength; });
    if (type == "date" && !hasClock)
        return Kind::Day;
    const bool isTime =
        (type.startsWith("timestamp") || type.startsWith("date")) && !type.endsWith(']') && !type.contains("range");
    return isTime || all([](const Json& cell) { return stringIn(cell).contains(isoDay); }) ? Kind::Time : Kind::Text;
}

std::optional<QString> FieldReader::numberIn(const Cell& cell, DecimalMark mark) const
{
    std::optional<QString> number = plainNumber(cell.text, cell.kind == Cell::Kind::Number ? DecimalMark::Point : mark);
    return number && m_kind == Kind::Whole && number->contains('.') ? std::nullopt : number;
}

void FieldReader::learn(const Cell& cell, Habits& habits) const
{
    if (m_kind == Kind::Whole || m_kind == Kind::Number)
        settle(habits.decimal, [&](DecimalMark mark) { return numberIn(cell, mark); });
    else if (m_kind == Kind::Day || m_kind == Kind::Time)
        settle(habits.dates, [&](DateOrder order) { return isoTime(cell.text, order); });
}

FieldReader::Reading FieldReader::read(const Cell& cell, const Habits& habits) const
{
    if (cell.kind == Cell::Kind::Fault)
        return {{}, "is no value"};
    if (cell.text.isEmpty() || (m_kind != Kind::Text && cell.text == "NULL"))
        return {};
    switch (m_kind) {
    case Kind::Whole:
    case Kind::Number:
        return eitherWay(
            habits.decimal, [&](DecimalMark mark) { return numberIn(cell, mark); },
            m_kind == Kind::Whole ? "whole number" : "number", "decimal");
    case Kind::Day:
    case Kind::Time: {
        Reading time = eitherWay(
            habits.dates, [&](DateOrder order) { return isoTime(cell.text, order); }, "date", "dates");
        return m_kind == Kind::Day && time.value.size() > dayLength
            ? Reading{{}, "has a time, but the field holds days"}
            : time;
    }
    case Kind::Flag:
        return flagIn(cell.text) ? Reading{*flagIn(cell.text)} : Reading{{}, "is neither yes nor no"};
    case Kind::Text:
        break;
    }
    return readText(cell.text);
}

FieldReader::Reading FieldReader::readText(const QString& text) const
{
    if (!m_field.enumLabels.isEmpty()) {
        const std::optional<qsizetype> index = indexOfName(m_field.enumLabels, text);
        return index ? Reading{m_field.enumLabels[*index]} : Reading{{}, "is none of " + m_field.enumLabels.join(", ")};
    }
    if (m_field.type == "uuid" && QUuid::fromString(text).isNull() && text.count('0') != 32)
        return {{}, "is no UUID"};
    if (m_longest > 0 && text.toUcs4().size() > m_longest)
        return {{}, "is longer than " + counted(m_longest, "character")};
    return {m_field.type == "uuid" ? text.toLower() : text};
}

bool FieldReader::holds(const Json& stored, const QString& value) const
{
    // A file cannot tell an empty text from NULL, nor keep blanks around one, nor say how its lines end.
    const QString text = stored.is_null() ? QString() : cellText(stored).trimmed().replace("\r\n", "\n");
    if (stored.is_number_float() && !value.isEmpty())
        return stored.get<double>() == value.toDouble();
    return text == value
        || (m_kind != Kind::Text && !value.isEmpty() && read({text}, {.decimal = DecimalMark::Point}).value == value);
}

QString FieldReader::literal(const QString& value) const
{
    if (value.isEmpty())
        return m_kind == Kind::Text && !m_field.nullable ? "''" : "NULL";
    if (m_kind == Kind::Flag || m_kind == Kind::Whole || (m_kind == Kind::Number && m_field.type != "money"))
        return value;
    static const QRegularExpression zone("[-+Z]");
    QString text = value;
    if (m_kind == Kind::Time && !m_timeForm.isEmpty() && !text.mid(dayLength).contains(zone)) {
        text += m_timeForm.mid(text.size());
        text[dayLength] = m_timeForm[dayLength];
    }
    return sqlText(text);
}

} // namespace belay::sheets
