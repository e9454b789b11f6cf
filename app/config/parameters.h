#pragma once

#include "models/base/json.h"

#include <optional>
#include <vector>

namespace belay {

enum class ParameterType { String, Integer, Number, Boolean };

constexpr auto enumNames(ParameterType /*tag*/)
{
    return std::array{"string", "integer", "number", "boolean"};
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
};

/// The value as a proposal holds it (5.0 becomes 5 for an integer), or an error that names the parameter and what
/// was expected.
Result<Json> checkParameter(const Parameter& parameter, const Json& value);

/// Every parameter's value, with defaults filled in. The error names each parameter at fault.
Result<Json> checkParameters(const std::vector<Parameter>& parameters, const Json& given);

/// The cells to bind for what `checkParameters` returned.
Json cellsFor(const std::vector<Parameter>& parameters, const Json& checked);

/// Its type, default and rules, under the keys of `belay.json`.
Json rulesOf(const Parameter& parameter);

/// The 64-bit integer that `value` stands for exactly, if there is one.
std::optional<qint64> wholeNumberIn(const Json& value);

} // namespace belay
