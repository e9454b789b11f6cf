#pragma once

#include <QStringList>

namespace belay {

/// "ops", or "ops, edited by sam": an edited card is no longer its proposer's alone.
inline QString authorsOf(const QString& proposedBy, const QStringList& editedBy)
{
    return editedBy.isEmpty() ? proposedBy : proposedBy + ", edited by " + editedBy.join(" and ");
}

} // namespace belay
