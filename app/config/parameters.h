#pragma once

#include "models/base/json.h"

#include <QRegularExpression>

#include <optional>
#include <vector>

namespace belay {

enum class ParameterType { String, Integer, Number, Boolean, Date, Array, Object };

constexpr auto enumNames(ParameterType /*tag*/)
{
    return std::array{"string", "integer", "number", "boolean", "date", "array", "object"};
}

/// A parameter of a declared action. A member that is null sets no rule.
struct Parameter
{
    QString name;
    ParameterType type = ParameterType::String;
    QString description;
    std::optional<Json> defaultValue; ///< Without one the parameter is required. With null it may be left null.
    Json minimum;
    Json maximum;
    Json minLength;
    Json maxLength;
    Json choices; ///< The list under "enum".
    QString pattern;
    Json minItems;
    Json maxItems;
    std::vector<Parameter> items;      ///< Of a list: one, which each of its items must fit.
    std::vector<Parameter> properties; ///< Of an object, which only a list can hold.

    QString references;      ///< The type of which it names an object.
    bool awaitsType = false; ///< It has that key's type, which only the source can tell.
    // Filled in by `withReferencesResolved`:
    QString keyField;
    QString keyType; ///< As the database declares it.
};

constexpr int mostListItems = 10'000;

/// The columns that a list has as a table: its objects' properties, or else "value".
std::vector<Parameter> columnsOfList(const Parameter& list);

/// As JSON Schema reads a pattern: it may match any part of a text, and `$` matches only at the very end.
QRegularExpression compiledPattern(const QString& pattern);

/// The value as a proposal holds it (5.0 becomes 5 for an integer), or an error that names the parameter and what
/// was expected.
Result<Json> checkParameter(const Parameter& parameter, const Json& value);

/// Every parameter's value, with defaults filled in. The error names each parameter at fault.
Result<Json> checkParameters(const std::vector<Parameter>& parameters, const Json& given);

/// The cells to bind for what `checkParameters` returned. A list is one text, of JSON objects with its columns in
/// lower case.
Json cellsFor(const std::vector<Parameter>& parameters, const Json& checked);

/// Its type, default and rules, under the keys of `belay.json`.
Json rulesOf(const Parameter& parameter);
/// The same with its descriptions, for `list_actions`.
Json describeParameter(const Parameter& parameter);
/// An object with these as its properties, in JSON Schema that every model service takes.
Json objectSchemaOf(const std::vector<Parameter>& parameters);

/// The 64-bit integer that `value` stands for exactly, if there is one.
std::optional<qint64> wholeNumberIn(const Json& value);

} // namespace belay
