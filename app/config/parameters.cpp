#include "app/config/parameters.h"

#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"

#include <QDate>

#include <algorithm>
#include <cmath>
#include <limits>

namespace belay {
namespace {

/// From here on a double no longer tells neighbouring integers apart.
constexpr double firstInexactInteger = 0x1p53;

bool isBelow(const Json& left, const Json& right)
{
    // Dates, which sort as their text does.
    if (left.is_string() && right.is_string())
        return left < right;
    if (!left.is_number() || !right.is_number())
        return false;
    const auto wholeLeft = wholeNumberIn(left);
    const auto wholeRight = wholeNumberIn(right);
    return wholeLeft && wholeRight ? *wholeLeft < *wholeRight : left.get<double>() < right.get<double>();
}

/// One value on its way through its rules. `path` names it, as in "lines[2].units".
struct Checker
{
    const Parameter& parameter;
    QString path;

    [[nodiscard]] Result<Json> check(const Json& value) const;

private:
    [[nodiscard]] Error unexpected(const QString& expected, const Json& value) const
    {
        return {ErrorCode::Invalid,
                QString("Parameter %1 must be %2, not %3.").arg(inQuotes(path), expected, shown(value))};
    }

    [[nodiscard]] Result<Json> typed(const Json& value) const;
    [[nodiscard]] Result<Json> asList(const Json& given) const;
    [[nodiscard]] Result<> checkRules(const Json& value) const;
};

Result<Json> checkMembers(const std::vector<Parameter>& parameters, const Json& given, const QString& prefix)
{
    QStringList problems;
    Json checked = Json::object();
    for (const Parameter& parameter : parameters) {
        const QString path = prefix + parameter.name;
        // Many models send null for whatever they leave out.
        const Json& value = member(given, parameter.name.toUtf8().constData());
        if (value.is_null() && !parameter.defaultValue) {
            problems << QString("Parameter %1 (%2) is missing.")
                            .arg(inQuotes(path),
                                 parameter.awaitsType ? "a key of " + parameter.references : nameOf(parameter.type));
        } else if (auto result = Checker{parameter, path}.check(value.is_null() ? *parameter.defaultValue : value)) {
            checked[parameter.name.toStdString()] = *std::move(result);
        } else {
            problems << result.error().message;
        }
    }
    if (const auto unknown = firstUnknownKey(given, namesOf(parameters))) {
        const QString kind = prefix.isEmpty() ? QString("parameter") : prefix.chopped(1) + " property";
        problems.prepend(unknownName(kind, *unknown, namesOf(parameters)).message);
    }
    if (!problems.isEmpty())
        return Error{ErrorCode::Invalid, problems.join(' ')};
    return checked;
}

/// Whoever names an object need not know whether its key is kept as a number or as text.
Json asKey(const Parameter& parameter, const Json& value)
{
    if (parameter.references.isEmpty() || parameter.awaitsType)
        return value;
    if (parameter.type == ParameterType::String && value.is_number_integer())
        return toText(value);
    const qint64 number = stringIn(value).toLongLong();
    return parameter.type == ParameterType::Integer && stringIn(value) == QString::number(number) ? Json(number)
                                                                                                  : value;
}

bool isDay(const QString& text)
{
    const QDate day = QDate::fromString(text, Qt::ISODate);
    return day.isValid() && day.toString(Qt::ISODate) == text;
}

Result<Json> Checker::check(const Json& value) const
{
    if (value.is_null() && parameter.defaultValue && parameter.defaultValue->is_null())
        return value;
    Result<Json> checked = typed(asKey(parameter, value));
    if (!checked)
        return checked;
    if (const Result<> allowed = checkRules(*checked); !allowed)
        return allowed.error();
    return checked;
}

Result<Json> Checker::typed(const Json& value) const
{
    switch (parameter.type) {
    case ParameterType::String:
        if (!value.is_string() && !(parameter.awaitsType && value.is_number()))
            return unexpected(parameter.awaitsType ? "a key of " + parameter.references : QString("a string"), value);
        break;
    case ParameterType::Boolean:
        if (!value.is_boolean())
            return unexpected("true or false", value);
        break;
    case ParameterType::Number:
        if (!value.is_number() || !std::isfinite(value.get<double>()))
            return unexpected("a number", value);
        break;
    case ParameterType::Date:
        if (!isDay(stringIn(value)))
            return unexpected("a date as YYYY-MM-DD", value);
        break;
    case ParameterType::Array:
        return asList(value);
    case ParameterType::Object:
        if (!value.is_object())
            return unexpected("an object with " + namesOf(parameter.properties).join(", "), value);
        return checkMembers(parameter.properties, value, path + '.');
    case ParameterType::Integer:
        if (const auto whole = wholeNumberIn(value))
            return Json(*whole);
        const bool isHuge = value.is_number() && std::abs(value.get<double>()) >= firstInexactInteger;
        return unexpected(isHuge ? "a whole number that fits 64 bits, written in plain digits" : "a whole number",
                          value);
    }
    return value;
}

Result<Json> Checker::asList(const Json& given) const
{
    // Some models wrap a list in a string.
    const Result<Json> list = given.is_string() ? parseJson(given.get_ref<const std::string&>()) : given;
    if (!list || !list->is_array())
        return unexpected("a list", given);
    const Json count = list->size();
    const Json most = parameter.maxItems.is_null() ? Json(mostListItems) : parameter.maxItems;
    if (isBelow(count, parameter.minItems))
        return unexpected("a list of at least " + toText(parameter.minItems), count);
    if (isBelow(most, count))
        return unexpected("a list of at most " + toText(most), count);
    Json checked = Json::array();
    for (const Json& item : *list) {
        const Checker inner{parameter.items.front(), QString("%1[%2]").arg(path).arg(checked.size())};
        Result<Json> value = inner.check(item);
        if (!value)
            return value;
        // SQLite would end the text there.
        const auto holdsNul = [](const Json& cell) { return stringIn(cell).contains(QChar::Null); };
        if (std::any_of(value->begin(), value->end(), holdsNul))
            return inner.unexpected("free of NUL characters", item);
        checked.push_back(*std::move(value));
    }
    return checked;
}

Result<> Checker::checkRules(const Json& value) const
{
    const bool isDate = parameter.type == ParameterType::Date;
    if (isBelow(value, parameter.minimum))
        return unexpected((isDate ? "no earlier than " : "at least ") + toText(parameter.minimum), value);
    if (isBelow(parameter.maximum, value))
        return unexpected((isDate ? "no later than " : "at most ") + toText(parameter.maximum), value);
    if (value.is_string()) {
        const auto text = value.get<QString>();
        const Json length = text.toUcs4().size();
        if (isBelow(length, parameter.minLength))
            return unexpected("at least " + toText(parameter.minLength) + " characters long", length);
        if (isBelow(parameter.maxLength, length))
            return unexpected("at most " + toText(parameter.maxLength) + " characters long", length);
        if (!parameter.pattern.isEmpty() && !text.contains(compiledPattern(parameter.pattern)))
            return unexpected("text that fits the pattern " + parameter.pattern, value);
    }
    const Json& choices = parameter.choices;
    if (choices.is_array() && std::find(choices.begin(), choices.end(), value) == choices.end())
        return unexpected("one of " + toText(choices), value);
    return Done{};
}

Json cellOfScalar(const Parameter& parameter, const Json& value)
{
    // Otherwise `:percent / 100` would be a whole-number division for 5 and not for 5.5.
    return parameter.type == ParameterType::Number && value.is_number() ? Json(value.get<double>()) : value;
}

Json cellOfList(const Parameter& list, const Json& items)
{
    const std::vector<Parameter> columns = columnsOfList(list);
    Json rows = Json::array();
    for (const Json& item : items) {
        Json& row = rows.emplace_back(Json::object());
        for (const Parameter& column : columns) {
            row[column.name.toLower().toStdString()] =
                cellOfScalar(column, item.is_object() ? item.at(column.name.toStdString()) : item);
        }
    }
    return toText(rows);
}

/// `inner` gives the form of what it holds.
Json withOwnRules(const Parameter& parameter, Json (*inner)(const Parameter&))
{
    Json rules = {{"type", nameOf(parameter.type)}};
    if (parameter.defaultValue)
        rules["default"] = *parameter.defaultValue;
    const std::array<std::pair<const char*, Json>, 9> optional{{{"minimum", parameter.minimum},
                                                                {"maximum", parameter.maximum},
                                                                {"minLength", parameter.minLength},
                                                                {"maxLength", parameter.maxLength},
                                                                {"enum", parameter.choices},
                                                                {"pattern", parameter.pattern},
                                                                {"minItems", parameter.minItems},
                                                                {"maxItems", parameter.maxItems},
                                                                {"references", parameter.references}}};
    for (const auto& [key, rule] : optional) {
        if (!rule.is_null() && rule != Json(""))
            rules[key] = rule;
    }
    for (const Parameter& item : parameter.items)
        rules["items"] = inner(item);
    for (const Parameter& property : parameter.properties)
        rules["properties"][property.name.toStdString()] = inner(property);
    return rules;
}

Json propertySchema(const Parameter& parameter)
{
    Json schema = parameter.type == ParameterType::Object ? objectSchemaOf(parameter.properties)
                                                          : withOwnRules(parameter, propertySchema);
    QStringList about{parameter.description};
    if (parameter.type == ParameterType::Date) {
        schema["type"] = "string";
        about << "YYYY-MM-DD";
        for (const char* bound : {"minimum", "maximum"}) {
            if (schema.contains(bound))
                about << bound + (' ' + stringIn(schema[bound]));
            schema.erase(bound);
        }
    }
    if (schema.erase("references") > 0) {
        about << QString("The %1 of one of %2")
                     .arg(parameter.keyField.isEmpty() ? "key" : parameter.keyField, parameter.references);
    }
    if (member(schema, "default").is_null())
        schema.erase("default");
    about.removeAll(QString());
    if (!about.isEmpty())
        schema["description"] = about.join("; ");
    return schema;
}

} // namespace

std::optional<qint64> wholeNumberIn(const Json& value)
{
    if (value.is_number_unsigned() && value.get<quint64>() > quint64{std::numeric_limits<qint64>::max()})
        return std::nullopt;
    if (value.is_number_integer())
        return value.get<qint64>();
    if (!value.is_number_float())
        return std::nullopt;
    const auto real = value.get<double>();
    if (std::abs(real) >= firstInexactInteger || std::trunc(real) != real)
        return std::nullopt;
    return static_cast<qint64>(real);
}

std::vector<Parameter> columnsOfList(const Parameter& list)
{
    Parameter item = list.items.front();
    item.name = "value";
    return item.type == ParameterType::Object ? item.properties : std::vector{item};
}

QRegularExpression compiledPattern(const QString& pattern)
{
    // To Qt, `$` also matches before a last line break.
    static const QRegularExpression end(R"((?:\\.|\[(?:\\.|[^\]])*\])(*SKIP)(*FAIL)|\$)");
    return QRegularExpression(QString(pattern).replace(end, R"(\z)"));
}

Result<Json> checkParameter(const Parameter& parameter, const Json& value)
{
    return Checker{parameter, parameter.name}.check(value);
}

Result<Json> checkParameters(const std::vector<Parameter>& parameters, const Json& given)
{
    if (!given.is_object() && !given.is_null())
        return Error{ErrorCode::Invalid, QString(R"("params" must be an object, not %1.)").arg(shown(given))};
    return checkMembers(parameters, given, {});
}

Json cellsFor(const std::vector<Parameter>& parameters, const Json& checked)
{
    Json cells = checked;
    for (const Parameter& parameter : parameters) {
        Json& cell = cells[parameter.name.toStdString()];
        cell = parameter.type == ParameterType::Array ? cellOfList(parameter, cell) : cellOfScalar(parameter, cell);
    }
    return cells;
}

Json rulesOf(const Parameter& parameter)
{
    return withOwnRules(parameter, rulesOf);
}

Json describeParameter(const Parameter& parameter)
{
    Json outline = withOwnRules(parameter, describeParameter);
    if (outline.contains("items"))
        outline["items"].erase("required");
    outline["required"] = !parameter.defaultValue;
    if (!parameter.description.isEmpty())
        outline["description"] = parameter.description;
    if (!parameter.keyField.isEmpty())
        outline["field"] = parameter.keyField;
    return outline;
}

Json objectSchemaOf(const std::vector<Parameter>& parameters)
{
    Json schema = {{"type", "object"}, {"properties", Json::object()}};
    for (const Parameter& parameter : parameters) {
        schema["properties"][parameter.name.toStdString()] = propertySchema(parameter);
        if (!parameter.defaultValue)
            schema["required"].push_back(parameter.name);
    }
    return schema;
}

} // namespace belay
