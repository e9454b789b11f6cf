#include "app/config/config_actions.h"

#include <QRegularExpression>

namespace belay {
namespace {

Json readBound(const Setting& bound, ParameterType type)
{
    Json value = bound.json();
    if (bound && type != ParameterType::Integer && type != ParameterType::Number)
        bound.refuseKey(R"(This applies to numbers only. Give the parameter "type": "integer" or "number".)");
    if (bound && !value.is_number())
        bound.expected("a number");
    return value;
}

Json readLength(const Setting& length, ParameterType type)
{
    if (length && type != ParameterType::String)
        length.refuseKey("This applies to strings only.");
    return length ? Json(length.wholeNumber(0, std::numeric_limits<int>::max())) : Json();
}

Json checkedValue(const Parameter& parameter, const Setting& value)
{
    const Result<Json> checked = checkParameter(parameter, value.json());
    if (!checked)
        value.refuse(checked.error().message);
    return *checked;
}

Parameter readParameter(const Setting& setting)
{
    static const QRegularExpression bindable(R"(\A[^\W\d]\w*\z)", QRegularExpression::UseUnicodePropertiesOption);
    if (!bindable.match(setting.key()).hasMatch())
        setting.refuseKey("Expected a name of letters, digits and _, so that SQL can refer to it as :name.");
    setting.allowKeys({"type", "description", "default", "minimum", "maximum", "minLength", "maxLength", "enum"});

    const ParameterType type = setting["type"].choice(ParameterType::String);
    Parameter parameter{.name = setting.key(),
                        .type = type,
                        .description = setting["description"].text({}),
                        .minimum = readBound(setting["minimum"], type),
                        .maximum = readBound(setting["maximum"], type),
                        .minLength = readLength(setting["minLength"], type),
                        .maxLength = readLength(setting["maxLength"], type)};
    if (setting["minimum"] && setting["maximum"] && parameter.maximum < parameter.minimum)
        setting["maximum"].expected("no less than the minimum");
    if (setting["minLength"] && setting["maxLength"] && parameter.maxLength < parameter.minLength)
        setting["maxLength"].expected("no less than minLength");

    Json choices;
    for (const Setting& choice : setting["enum"].items())
        choices.push_back(checkedValue(parameter, choice));
    if (setting["enum"] && choices.empty())
        setting["enum"].refuse("Expected at least one value.");
    parameter.choices = std::move(choices);

    if (const Setting fallback = setting["default"]; fallback.isWritten())
        parameter.defaultValue.emplace(fallback ? checkedValue(parameter, fallback) : Json());
    return parameter;
}

QString readActionSource(const Setting& source, const QStringList& names)
{
    if (names.isEmpty())
        source.refuse(R"(An action needs a database. Add one under "sources".)");
    return !source && names.size() == 1 ? names.front() : names[source.indexAmong(names)];
}

ActionDefinition readAction(const Setting& setting, const QStringList& sourceNames)
{
    if (setting.key() == editRowsAction)
        setting.refuseKey(R"(This name is reserved for the action that "edits": true adds. Choose another.)");
    if (setting.key().trimmed().isEmpty())
        setting.refuseKey("An action needs a name.");
    setting.allowKeys({"description", "params", "effects", "checks", "source"});

    ActionDefinition action{.name = setting.key(),
                            .description = setting["description"].text({}),
                            .source = readActionSource(setting["source"], sourceNames)};
    for (const Setting& parameter : setting["params"].members())
        action.params.push_back(readParameter(parameter));
    for (const Setting& check : setting["checks"].items()) {
        check.allowKeys({"name", "sql"});
        action.checks.push_back({check["name"].requiredText("what must hold, in words"),
                                 check["sql"].requiredText("a SELECT whose first value is true or false")});
    }
    for (const Setting& effect : setting["effects"].items())
        action.effects << effect.requiredText("an INSERT, UPDATE or DELETE");
    if (action.effects.isEmpty())
        setting["effects"].refuse("Expected a list with at least one INSERT, UPDATE or DELETE.");
    return action;
}

} // namespace

std::vector<ActionDefinition> readActions(const Setting& actions, const std::vector<SourceConfig>& sources)
{
    QStringList sourceNames;
    for (const SourceConfig& source : sources)
        sourceNames << source.name;
    std::vector<ActionDefinition> definitions;
    for (const Setting& action : actions.members())
        definitions.push_back(readAction(action, sourceNames));
    return definitions;
}

} // namespace belay
