#pragma once

#include "app/agents/offline/turn.h"

namespace belay::offline {

/// Answers "remember that …", "ask me whether …", "report that …", "ask reader to …" and "have 3 readers …". Empty
/// for any other request.
std::optional<Answer> answerTeamwork(Turn& turn);

/// Those of the requests that the agent has the tools for, with placeholders.
QStringList teamworkPatterns(const Turn& turn);

} // namespace belay::offline
