#pragma once

#include "models/records/action.h"

namespace belay {

/// "Cancel order" for "cancel_order".
QString nameInWords(QString name);
QString nameOfTool(const Action& action);

/// Its title, or for an action that was stored without one, the best that its other members give.
/// If its proposer wrote it, `DiscussionWording::titleCaption` must go with it.
QString cardTitle(const Action& action);

} // namespace belay
