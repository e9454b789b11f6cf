#pragma once

#include "app/server/attach/crew_frame.h"

namespace belay::heist {

/// What `/ws` tells Heist's scripts about an event.
std::optional<CrewFrame> frameFor(const Event& event, const QStringList& crew);

} // namespace belay::heist
