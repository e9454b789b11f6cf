#pragma once

#include <QStringList>

namespace belay {

/// The name that was probably meant by `typed`; empty if none is close.
QString closestName(const QString& typed, const QStringList& names);

/// `Did you mean "NAME"?` if one is close, and otherwise a sentence that lists the names.
QString suggestion(const QString& typed, const QStringList& names);

} // namespace belay
