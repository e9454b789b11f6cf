#include "app/server/rest/routes.h"

#include "app/server/rest/schema.h"

#include <QRegularExpression>

namespace belay {

QString Route::id() const
{
    static const QRegularExpression punctuation("[^a-z]+");
    return (QString::fromLatin1(method).toLower() + path).split(punctuation, Qt::SkipEmptyParts).join('_');
}

QStringList Route::pathArguments() const
{
    QStringList names;
    for (const QString& segment : segments) {
        if (segment.startsWith('{'))
            names << segment.sliced(1).chopped(1);
    }
    return names;
}

Json Route::schemaOfArgument(const QString& name) const
{
    Json type = schema::withoutNull(argumentSchema.at("properties").at(name.toStdString()));
    if (name == "limit" && !takesBody())
        type.update({{"minimum", 1}, {"maximum", maxPageSize}});
    if (name == "after")
        type["minimum"] = 0;
    return type;
}

QStringList Route::roles() const
{
    QStringList names = allNames<Role>();
    names.removeIf([this](const QString& name) { return permission && !allows(*enumNamed<Role>(name), *permission); });
    return names;
}

bool beginsARoute(const QString& segment)
{
    static const QSet<QString> beginnings = [] {
        QSet<QString> found;
        for (const Route& route : routes())
            found << route.segments.value(0);
        return found;
    }();
    return beginnings.contains(segment);
}

} // namespace belay
