#include "app/config/suggestion.h"

#include "models/base/name_lookup.h"

namespace belay {

QString suggestion(const QString& typed, const QStringList& names)
{
    constexpr qsizetype listed = 20;
    if (const QStringList nearest = nearNames(typed, names); !nearest.isEmpty())
        return QString("Did you mean \"%1\"?").arg(nearest.front());
    if (names.isEmpty())
        return "There are none.";
    return QString("Expected one of: %1%2.").arg(names.mid(0, listed).join(", "), names.size() > listed ? ", …" : "");
}

} // namespace belay
