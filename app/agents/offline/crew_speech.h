#pragma once

#include "app/agents/providers/model.h"

namespace belay::offline {

/// How an agent opens its answer to an operator's command.
QString acknowledgement(const QString& command);

/// What a member of a crew says when it has the floor.
QString crewSpeech(const ModelRequest& request);

} // namespace belay::offline
