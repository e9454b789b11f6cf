#pragma once

#include "models/protocol/update.h"
#include "models/records/actor.h"

namespace belay {

/// The part of an update that somebody may see who does not read everybody's work, if there is any.
std::optional<Update> ownPartOf(const Update& update, const Actor& actor);

} // namespace belay
