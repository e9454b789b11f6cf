#include "app/server/rest/route_arguments.h"

#include "models/base/text.h"

#include <QUrlQuery>

namespace belay {
namespace {

Error badKey(const QString& key, const QString& fault)
{
    return {ErrorCode::Invalid, QString("\"%1\" %2.").arg(shortened(key, 80), fault)};
}

Result<> checkKey(const Route& route, const QString& key, bool isInBody)
{
    QStringList known;
    if (isInBody == route.takesBody()) {
        for (const RouteParameter& parameter : route.parameters)
            known << parameter.name;
    }
    if (known.contains(key))
        return Done{};
    return badKey(key,
                  QString("is not a key of this route's %1, which takes %2")
                      .arg(isInBody ? "body" : "query", known.isEmpty() ? "none" : known.join(", ")));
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

/// A misspelt key of a budget would otherwise mean no limit.
Result<> checkInnerKeys(const Json& schema, const QString& key, const Json& value)
{
    const Json& known = member(schema, "properties");
    for (const auto& inner : value.items()) {
        if (!known.is_object() || known.contains(inner.key()))
            continue;
        QStringList names;
        for (const auto& property : known.items())
            names << QString::fromStdString(property.key());
        return badKey(QString::fromStdString(inner.key()),
                      QString("is not a key of \"%1\", which takes %2").arg(key, names.join(", ")));
    }
    return Done{};
}

Result<Json> bodyArguments(const Route& route, const QByteArray& body)
{
    Result<Json> given = body.trimmed().isEmpty() ? Json::object() : parseJson(body);
    if (!given)
        return given;
    if (!given->is_object())
        return Error{ErrorCode::Invalid, "The body must be a JSON object."};
    for (const auto& item : given->items()) {
        const QString key = QString::fromStdString(item.key());
        if (const Result<> known = checkKey(route, key, true); !known)
            return known.error();
        if (route.schemaOfArgument(key)["type"] == "object" && !item.value().is_object() && !item.value().is_null())
            return badKey(key, "must be an object");
        if (const Result<> known = checkInnerKeys(route.schemaOfArgument(key), key, item.value()); !known)
            return known.error();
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
    Result<Json> arguments = bodyArguments(route, route.readsOwnInput ? QByteArray() : body);
    if (!arguments)
        return arguments;

    const QUrlQuery query(QString(target.query).replace('+', "%20"));
    for (const auto& [key, text] : query.queryItems(QUrl::FullyDecoded)) {
        if (key.startsWith("filter.") && checkKey(route, "filter", false)) {
            (*arguments)["filter"][key.section('.', 1).toStdString()] = text;
            continue;
        }
        Result<> added = checkKey(route, key, false);
        if (!added && route.readsOwnInput)
            continue;
        if (added && !text.isEmpty())
            added = addText(*arguments, route, key, text);
        if (!added)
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
