#include "app/config/config_parameters.h"

#include "models/base/name_lookup.h"

#include <limits>

namespace belay {
namespace {

enum class Nesting { Parameter, Item, Property };

Parameter readParameter(const Setting& setting, const QString& name, Nesting nesting);

Json checkedValue(const Parameter& parameter, const Setting& value)
{
    const Result<Json> checked = checkParameter(parameter, value.json());
    if (!checked)
        value.refuse(checked.error().message);
    return *checked;
}

Json readBound(const Setting& bound, const Parameter& parameter)
{
    if (bound && parameter.type == ParameterType::Date)
        return checkedValue({.name = parameter.name, .type = parameter.type}, bound);
    Json value = bound.json();
    if (bound && parameter.type != ParameterType::Integer && parameter.type != ParameterType::Number)
        bound.refuseKey(R"(This applies to numbers only, or dates. Give the parameter "type": "integer" or "number".)");
    if (bound && !value.is_number())
        bound.expected("a number");
    return value;
}

void readValueRules(const Setting& setting, Parameter& parameter)
{
    const auto count = [&setting](const char* key, int most) {
        return setting[key] ? Json(setting[key].wholeNumber(0, most)) : Json();
    };
    parameter.minimum = readBound(setting["minimum"], parameter);
    parameter.maximum = readBound(setting["maximum"], parameter);
    parameter.minLength = count("minLength", std::numeric_limits<int>::max());
    parameter.maxLength = count("maxLength", std::numeric_limits<int>::max());
    parameter.minItems = count("minItems", mostListItems);
    parameter.maxItems = count("maxItems", mostListItems);
    if (setting["minimum"] && setting["maximum"] && parameter.maximum < parameter.minimum)
        setting["maximum"].expected("no less than the minimum");
    if (setting["minLength"] && setting["maxLength"] && parameter.maxLength < parameter.minLength)
        setting["maxLength"].expected("no less than minLength");
    if (setting["minItems"] && setting["maxItems"] && parameter.maxItems < parameter.minItems)
        setting["maxItems"].expected("no less than minItems");
    parameter.pattern = setting["pattern"].text({});
    if (const QRegularExpression pattern = compiledPattern(parameter.pattern); !pattern.isValid())
        setting["pattern"].refuse("This is no regular expression: " + pattern.errorString() + '.');
}

void refuseKeysOfOtherTypes(const Setting& setting, ParameterType type)
{
    const auto onlyIf = [&setting](bool applies, const QStringList& keys, const char* what) {
        for (const QString& key : keys) {
            if (!applies && setting[key])
                setting[key].refuseKey(QString("This applies to %1 only.").arg(what));
        }
    };
    onlyIf(type == ParameterType::String, {"minLength", "maxLength", "pattern"}, "strings");
    onlyIf(type == ParameterType::Array, {"items", "minItems", "maxItems"}, R"("type": "array")");
    onlyIf(type == ParameterType::Object, {"properties", "required"}, R"("type": "object")");
    onlyIf(type != ParameterType::Array && type != ParameterType::Object, {"enum", "references"},
           "single values, such as a list's items,");
}

std::vector<Parameter> readProperties(const Setting& object)
{
    static const QRegularExpression plain(R"(\A[A-Za-z_]\w*\z)");
    std::vector<Parameter> properties;
    for (const Setting& property : object["properties"].members()) {
        if (!property.key().contains(plain) || namesOf(properties).contains(property.key(), Qt::CaseInsensitive))
            property.refuseKey("Expected a column's name of a to z, digits and _, that no other has in any case.");
        properties.push_back(readParameter(property, property.key(), Nesting::Property));
    }
    if (properties.empty())
        object["properties"].refuse("Expected at least one property. They are the columns of the list's table.");
    if (!object["required"])
        return properties;
    QStringList required;
    for (const Setting& name : object["required"].items())
        required << properties[name.indexAmong(namesOf(properties))].name;
    for (Parameter& property : properties) {
        if (!property.defaultValue && !required.contains(property.name))
            property.defaultValue.emplace();
    }
    return properties;
}

Parameter readParameter(const Setting& setting, const QString& name, Nesting nesting)
{
    setting.allowKeys({"type", "description", "default", "minimum", "maximum", "minLength", "maxLength", "enum",
                       "pattern", "references", "items", "minItems", "maxItems", "properties", "required"});
    Parameter parameter{.name = name,
                        .type = setting["type"].choice(ParameterType::String),
                        .description = setting["description"].text({})};
    if (parameter.type == ParameterType::Array && nesting != Nesting::Parameter)
        setting["type"].refuse("A list is a table, so it cannot hold another list.");
    if (parameter.type == ParameterType::Object && nesting != Nesting::Item)
        setting["type"].refuse("Only a list's items can be objects. Give each value a parameter of its own.");
    refuseKeysOfOtherTypes(setting, parameter.type);
    readValueRules(setting, parameter);
    if (const Setting references = setting["references"]) {
        parameter.references = references.requiredText("the name of a table");
        parameter.awaitsType = !setting["type"];
    }
    if (parameter.type == ParameterType::Array) {
        if (!setting["items"])
            setting["items"].expected(R"(what the list holds, as in {"type": "integer"})");
        parameter.items = {readParameter(setting["items"], name, Nesting::Item)};
    }
    if (parameter.type == ParameterType::Object)
        parameter.properties = readProperties(setting);

    Json choices;
    for (const Setting& choice : setting["enum"].items())
        choices.push_back(checkedValue(parameter, choice));
    if (setting["enum"] && choices.empty())
        setting["enum"].refuse("Expected at least one value.");
    parameter.choices = std::move(choices);

    if (const Setting fallback = setting["default"]; fallback.isWritten()) {
        if (nesting == Nesting::Item)
            fallback.refuseKey("Give the default to the list, not to its items.");
        parameter.defaultValue.emplace(fallback ? checkedValue(parameter, fallback) : Json());
    }
    return parameter;
}

} // namespace

std::vector<Parameter> readParameters(const Setting& params)
{
    std::vector<Parameter> parameters;
    for (const Setting& setting : params.members()) {
        requireBindableName(setting);
        parameters.push_back(readParameter(setting, setting.key(), Nesting::Parameter));
    }
    return parameters;
}

void requireBindableName(const Setting& setting)
{
    static const QRegularExpression bindable(R"(\A[^\W\d]\w*\z)", QRegularExpression::UseUnicodePropertiesOption);
    if (!bindable.match(setting.key()).hasMatch())
        setting.refuseKey("Expected a name of letters, digits and _, so that SQL can refer to it as :name.");
}

} // namespace belay
