#include "app/tools/workspace/argument_schema.h"

#include "models/records/rule.h"

#include <QRegularExpression>

namespace belay {
namespace {

/// A rule looks through a list at its items, so they are alternatives too.
std::vector<const Json*> alternativesIn(const Json& schema)
{
    std::vector<const Json*> alternatives;
    for (const char* key : {"anyOf", "oneOf", "allOf"}) {
        for (const Json& branch : member(schema, key))
            alternatives.push_back(&branch);
    }
    if (const Json& items = member(schema, "items"); items.is_object())
        alternatives.push_back(&items);
    return alternatives;
}

QString textOfValue(const Json& value)
{
    return value.is_string() ? stringIn(value) : toText(value);
}

} // namespace

std::vector<Json> formsOfArgument(const Json& schema, const QString& path)
{
    std::vector<Json> forms;
    const auto lookIn = [&forms](const Json& inner, const QString& rest) {
        std::ranges::move(formsOfArgument(inner, rest), std::back_inserter(forms));
    };
    const std::vector<const Json*> alternatives = alternativesIn(schema);
    for (const Json* alternative : alternatives)
        lookIn(*alternative, path);
    if (path.isEmpty()) {
        if (alternatives.empty())
            forms.push_back(schema);
        return forms;
    }

    const Json& properties = member(schema, "properties");
    if (const Json& whole = member(properties, path.toUtf8().constData()); !whole.is_null())
        lookIn(whole, {});
    const QString rest = path.section('.', 1);
    if (const Json& first = member(properties, path.section('.', 0, 0).toUtf8().constData());
        !first.is_null() && !rest.isEmpty())
        lookIn(first, rest);

    const Json& others = member(schema, "additionalProperties");
    const bool isScalar =
        QStringList{"string", "integer", "number", "boolean", "null"}.contains(stringIn(member(schema, "type")));
    if (others == true || others.is_object() || (properties.is_null() && alternatives.empty() && !isScalar))
        forms.emplace_back();
    return forms;
}

bool canMatch(const Json& form, const Json& matcher, Qt::CaseSensitivity sensitivity)
{
    static const QRegularExpression numeral(R"(\A[-+\d.e*]+\z)");
    // It stands for an argument that is left out.
    if (matcher.is_null())
        return true;
    const QString type = stringIn(member(form, "type"));
    const Json choices = type == "boolean" ? Json::array({true, false}) : member(form, "enum");
    if (choices.is_array()) {
        return std::any_of(choices.begin(), choices.end(), [&](const Json& choice) {
            if (isRange(matcher))
                return choice.is_number() && isInRange(matcher, choice);
            return choice == matcher || matchesPattern(textOfValue(matcher), textOfValue(choice), sensitivity);
        });
    }
    if (type == "integer" || type == "number")
        return isRange(matcher) || textOfValue(matcher).contains(numeral);
    if (type == "object")
        return stringIn(matcher).contains('*');
    return type != "string" || !isRange(matcher);
}

QStringList argumentPaths(const Json& schema)
{
    QStringList paths;
    for (const Json* alternative : alternativesIn(schema))
        paths << argumentPaths(*alternative);
    for (const auto& [name, inner] : member(schema, "properties").items()) {
        paths << exactText(name);
        for (const QString& rest : argumentPaths(inner))
            paths << exactText(name) + '.' + rest;
    }
    return paths;
}

} // namespace belay
