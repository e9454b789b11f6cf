#pragma once

#include "app/engine/rules/inputs.h"

namespace belay {

/// Whether a store is the one that the last engine left.
struct Lineage
{
    bool isNew = false;
    /// It is marked as a backup, or it has been touched since an engine last closed it.
    bool mayBeCopy = false;
    /// The first is for new actions. Any other is from where the workspace lay before.
    QStringList tags;
    Timestamp since; ///< It knows all that happened before this.
    /// All that can be learned without asking a source.
    StoreChecked known;
};

} // namespace belay
