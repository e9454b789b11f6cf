#pragma once

#include "app/agents/offline/turn.h"
#include "app/agents/offline/words.h"

namespace belay::offline {

/// Proposes the action that the request starts with, if any. `actions` is the list that `list_actions` gave.
std::optional<Answer> answerProposal(Turn& turn, const Json& actions, Words words);

/// Proposes an action, and once it has been decided reports what became of it.
Answer propose(Turn& turn, const QString& action, const Json& params);

/// For the result of a call that was set aside.
QString reportLateResult(const QString& result);

/// How to ask for the action, such as "restock product=… units=…".
QString usageOf(const Json& action);

} // namespace belay::offline
