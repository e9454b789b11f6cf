#pragma once

#include <QStringList>

namespace belay {

/// What goes with a result that read these tables through row-level security. Empty if there are none.
inline QString noteOnFiltered(const QStringList& tables)
{
    return tables.isEmpty() ? QString()
                            : QString("Row-level security may have left out rows of %1.").arg(tables.join(", "));
}

} // namespace belay
