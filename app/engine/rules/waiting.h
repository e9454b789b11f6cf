#pragma once

/// Calls that wait, and how an agent gets a turn all the same.
///
/// No provider takes a message while a call has no result. So when a person asks about a card, each call that waits is
/// *set aside*: it gets a result which says that it still waits, and its true result comes later as a message. The call
/// stays among the agent's, so a pause, a stop and a restart treat it as before.

#include "app/engine/rules/draft.h"

namespace belay::rules {

bool isAskedAboutCard(const Agent& agent);
/// Whether its open calls, if it has any, leave it free to take a turn.
bool callsAllowTurn(const Agent& agent);
void setCallsAside(Draft& draft, Agent& agent);
/// The true result of a call that was set aside.
Message& queueLateResult(Draft& draft, Agent& agent, const QString& text);

/// Makes a call to `get_action` wait for news of an open card, if it asks to.
void watchAction(Draft& draft, const Agent& agent, OpenCall& open);
/// Lets those calls go on that have news, or have waited long enough.
void endWatches(Draft& draft, const AgentId& id);

} // namespace belay::rules
