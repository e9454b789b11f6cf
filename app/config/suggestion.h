#pragma once

#include <QStringList>

namespace belay {

/// `Did you mean "NAME"?` if one is close, and otherwise a sentence that lists the names.
QString suggestion(const QString& typed, const QStringList& names);

} // namespace belay
