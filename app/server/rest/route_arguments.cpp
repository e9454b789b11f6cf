#include "app/server/rest/route_arguments.h"

#include "models/base/name_lookup.h"
#include "models/protocol/tool_arguments.h"

#include <QUrlQuery>

namespace belay {
namespace {

Error badKey(const QString& key, const QString& fault)
{
    return {ErrorCode::Invalid, QString("%1 %2.").arg(inQuotes(key), fault)};
}

QStringList keysTakenBy(const Route& route, bool inBody)
{
    return inBody == route.takesBody() ? namesOf(route.parameters) : QStringList();
}

Result<> addText(Json& arguments, const Route& route, const QString& key, const QString& text)
{
    const Json type = route.schemaOfArgument(key);
    Json& value = arguments[key.toStdString()];
    if (type["type"] == "array") {
        for (const QString& item : text.split(',', Qt::SkipEmptyParts))
            value.push_back(item.trimmed());
        return Done{};
    }
    if (!value.is_null())
        return badKey(key, "is given twice");
    if (type["type"] == "boolean") {
        if (text != "true" && text != "false")
            return badKey(key, "must be true or false");
        value = text == "true";
        return Done{};
    }
    if (type["type"] != "integer") {
        value = text;
        return Done{};
    }

    bool isNumber = false;
    const qint64 number = text.toLongLong(&isNumber);
    const qint64 least = type.value("minimum", qint64{0});
    if (!isNumber || number < least || number > type.value("maximum", number)) {
        const QString range = type.contains("maximum") ? " to " + toText(type["maximum"]) : " up";
        return badKey(key, QString("must be a whole number from %1%2").arg(QString::number(least), range));
    }
    value = number;
    return Done{};
}

Json checkedBody(const Route& route, const QByteArray& body)
{
    Json given = body.trimmed().isEmpty() ? Json::object() : arguments::need(parseJson(body));
    if (!given.is_object())
        arguments::refuse("The body must be a JSON object.");
    const JsonReader root = JsonReader::ofArgument(given);
    root.allowKeys(keysTakenBy(route, true), "key of this route's body called");
    for (const JsonReader& value : root.members()) {
        const Json schema = route.schemaOfArgument(value.key());
        if (value && member(schema, "type") == "object" && !value.json().is_object())
            value.expected("an object");
        QStringList innerKeys;
        for (const auto& property : member(schema, "properties").items())
            innerKeys << exactText(property.key());
        // A misspelt key of a budget would otherwise mean no limit.
        if (!innerKeys.isEmpty())
            value.allowKeys(innerKeys, QString("key of %1 called").arg(inQuotes(value.key())));
    }
    return given;
}

} // namespace

RequestTarget RequestTarget::parse(const QByteArray& target)
{
    const qsizetype mark = target.contains('?') ? target.indexOf('?') : target.size();
    RequestTarget parts{.query = QString::fromUtf8(target.mid(mark + 1))};
    for (const QByteArray& segment : target.first(mark).split('/')) {
        if (!segment.isEmpty())
            parts.segments << QUrl::fromPercentEncoding(segment);
    }
    return parts;
}

bool hasPath(const Route& route, const QStringList& segments)
{
    return std::ranges::equal(route.segments, segments, [](const QString& pattern, const QString& segment) {
        return pattern.startsWith('{') || pattern == segment;
    });
}

Result<Json> argumentsFor(const Route& route, const RequestTarget& target, const QByteArray& body)
{
    Result<Json> arguments =
        arguments::caught([&] { return checkedBody(route, route.readsOwnInput ? QByteArray() : body); });
    if (!arguments)
        return arguments;

    const QStringList known = keysTakenBy(route, false);
    const QUrlQuery query(QString(target.query).replace('+', "%20"));
    for (const auto& [key, text] : query.queryItems(QUrl::FullyDecoded)) {
        if (key.startsWith("filter.") && known.contains("filter")) {
            (*arguments)["filter"][key.section('.', 1).toStdString()] = text;
            continue;
        }
        if (!known.contains(key) && !route.readsOwnInput)
            return unknownName("key of this route's query called", key, known);
        // An empty filter means none, but a script's unset variable must not widen what is deleted.
        if (!known.contains(key) || (text.isEmpty() && route.method == "GET"))
            continue;
        if (const Result<> added = addText(*arguments, route, key, text); !added)
            return added.error();
    }
    for (const QString& name : route.pathArguments()) {
        const QString& text = target.segments.at(route.segments.indexOf('{' + name + '}'));
        if (const Result<> added = addText(*arguments, route, name, text); !added)
            return added.error();
    }
    for (const RouteParameter& parameter : route.parameters) {
        if (parameter.required && !route.readsOwnInput && member(*arguments, parameter.name).is_null())
            return badKey(parameter.name, "is missing");
    }
    return arguments;
}

} // namespace belay
