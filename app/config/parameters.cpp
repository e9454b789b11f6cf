#include "app/config/parameters.h"

#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace belay {
namespace {

/// From here on a double no longer tells neighbouring integers apart.
constexpr double firstInexactInteger = 0x1p53;

bool isBelow(const Json& left, const Json& right)
{
    if (!left.is_number() || !right.is_number())
        return false;
    const auto wholeLeft = wholeNumberIn(left);
    const auto wholeRight = wholeNumberIn(right);
    return wholeLeft && wholeRight ? *wholeLeft < *wholeRight : left.get<double>() < right.get<double>();
}

Error unexpectedValue(const Parameter& parameter, const QString& expected, const Json& value)
{
    return {ErrorCode::Invalid,
            QString("Parameter %1 must be %2, not %3.").arg(inQuotes(parameter.name), expected, shown(value))};
}

Result<Json> checkType(const Parameter& parameter, const Json& value)
{
    switch (parameter.type) {
    case ParameterType::String:
        if (!value.is_string())
            return unexpectedValue(parameter, "a string", value);
        break;
    case ParameterType::Boolean:
        if (!value.is_boolean())
            return unexpectedValue(parameter, "true or false", value);
        break;
    case ParameterType::Number:
        if (!value.is_number() || !std::isfinite(value.get<double>()))
            return unexpectedValue(parameter, "a number", value);
        break;
    case ParameterType::Integer:
        if (const auto whole = wholeNumberIn(value))
            return Json(*whole);
        const bool isHuge = value.is_number() && std::abs(value.get<double>()) >= firstInexactInteger;
        return unexpectedValue(
            parameter, isHuge ? "a whole number that fits 64 bits, written in plain digits" : "a whole number", value);
    }
    return value;
}

Result<> checkRules(const Parameter& parameter, const Json& value)
{
    if (isBelow(value, parameter.minimum))
        return unexpectedValue(parameter, "at least " + toText(parameter.minimum), value);
    if (isBelow(parameter.maximum, value))
        return unexpectedValue(parameter, "at most " + toText(parameter.maximum), value);
    if (value.is_string()) {
        const Json length = value.get<QString>().toUcs4().size();
        if (isBelow(length, parameter.minLength))
            return unexpectedValue(parameter, "at least " + toText(parameter.minLength) + " characters long", length);
        if (isBelow(parameter.maxLength, length))
            return unexpectedValue(parameter, "at most " + toText(parameter.maxLength) + " characters long", length);
    }
    const Json& choices = parameter.choices;
    if (choices.is_array() && std::find(choices.begin(), choices.end(), value) == choices.end())
        return unexpectedValue(parameter, "one of " + toText(choices), value);
    return Done{};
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

Result<Json> checkParameter(const Parameter& parameter, const Json& value)
{
    if (value.is_null() && parameter.defaultValue && parameter.defaultValue->is_null())
        return value;
    Result<Json> typed = checkType(parameter, value);
    if (!typed)
        return typed;
    if (const Result<> allowed = checkRules(parameter, *typed); !allowed)
        return allowed.error();
    return typed;
}

Result<Json> checkParameters(const std::vector<Parameter>& parameters, const Json& given)
{
    if (!given.is_object() && !given.is_null())
        return Error{ErrorCode::Invalid, QString(R"("params" must be an object, not %1.)").arg(shown(given))};

    QStringList names;
    QStringList problems;
    Json checked = Json::object();
    for (const Parameter& parameter : parameters) {
        names << parameter.name;
        // Many models send null for whatever they leave out.
        const Json& value = member(given, parameter.name.toUtf8().constData());
        if (value.is_null() && !parameter.defaultValue) {
            problems << QString("Parameter %1 (%2) is missing.").arg(inQuotes(parameter.name), nameOf(parameter.type));
        } else if (auto result = checkParameter(parameter, value.is_null() ? *parameter.defaultValue : value)) {
            checked[parameter.name.toStdString()] = *std::move(result);
        } else {
            problems << result.error().message;
        }
    }
    if (const auto unknown = firstUnknownKey(given, names))
        problems.prepend(unknownName("parameter", *unknown, names).message);
    if (!problems.isEmpty())
        return Error{ErrorCode::Invalid, problems.join(' ')};
    return checked;
}

Json cellsFor(const std::vector<Parameter>& parameters, const Json& checked)
{
    Json cells = checked;
    for (const Parameter& parameter : parameters) {
        Json& cell = cells[parameter.name.toStdString()];
        // Otherwise `:percent / 100` would be a whole-number division for 5 and not for 5.5.
        if (parameter.type == ParameterType::Number && cell.is_number())
            cell = cell.get<double>();
    }
    return cells;
}

Json rulesOf(const Parameter& parameter)
{
    Json rules = {{"type", nameOf(parameter.type)}};
    if (parameter.defaultValue)
        rules["default"] = *parameter.defaultValue;
    const auto add = [&rules](const char* key, const Json& rule) {
        if (!rule.is_null())
            rules[key] = rule;
    };
    add("minimum", parameter.minimum);
    add("maximum", parameter.maximum);
    add("minLength", parameter.minLength);
    add("maxLength", parameter.maxLength);
    add("enum", parameter.choices);
    return rules;
}

} // namespace belay
