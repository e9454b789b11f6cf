#pragma once

/// Looks up the names in a request, and words the errors so that a model can mend its call from them.

#include "models/base/json.h"

#include <QStringList>

#include <optional>

namespace belay {

/// The names that may have been meant by `typed`, the likeliest first.
QStringList nearNames(const QString& typed, const QStringList& known);

/// `Did you mean "NAME"?` if one is close, and otherwise a sentence that lists the names.
QString suggestion(const QString& typed, const QStringList& names);

/// The name in double quotes, or the value as JSON. Both are shortened, since they come from outside.
QString inQuotes(const QString& name);
QString shown(const Json& value);

/// Where `name` is in `known`: the same name, or else the only one that differs in case alone.
std::optional<qsizetype> indexOfName(const QStringList& known, const QString& name);

std::optional<QString> firstUnknownKey(const Json& object, const QStringList& known);

/// Such as: There is no field "prise". Did you mean "price"? Choose from: "id", "price".
Error unknownName(const QString& kind, const QString& name, const QStringList& known,
                  ErrorCode code = ErrorCode::Invalid);

/// The `name` of each item.
QStringList namesOf(const auto& items)
{
    QStringList names;
    for (const auto& item : items)
        names << item.name;
    return names;
}

} // namespace belay
