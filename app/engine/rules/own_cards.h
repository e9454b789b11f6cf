#pragma once

/// What an agent may do with a card that it has proposed, for as long as nobody has decided it.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Fails unless the agent may replace or withdraw it. The clients of one token count as one agent.
Result<const ActionRecord*> ownOpenCard(const Draft& draft, const Agent& agent, const ActionId& id);

/// Withdraws the card, and passes its discussion on to `successor`, which must be added next.
void giveWayTo(Draft& draft, Agent& agent, ActionRecord& old, Action& successor);
void noteReplacement(Draft& draft, Agent& agent, ActionRecord& successor);

/// The tools `withdraw_action` and `comment_action`.
Result<ToolOutput> withdrawOwnCard(Draft& draft, Agent& agent, const Json& given);
Result<ToolOutput> commentOnOwnCard(Draft& draft, const Agent& agent, const Json& given);

} // namespace belay::rules
