#pragma once

/// Who is behind a card, and whose approvals the rules therefore demand for it.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// The sender has started the session or spoken to it, and so stands behind whatever its agents propose from now on.
void noteAsker(Draft& draft, Session& session);
/// The sender's words about this card reach its agent, and may shape what that proposes next.
void noteAdviser(Draft& draft, const ActionRecord& record);

/// For a new card, once it has its tally: says whose it is, who may not approve it, and what it needs.
void bindToPeople(Draft& draft, ActionRecord& record);

/// Adds what today's rules demand to a card that waits, and says again who could give it. A need is never taken away,
/// so ending a rule frees no card.
void reviewNeeds(Draft& draft, const ActionId& id);
void reviewAllNeeds(Draft& draft);

/// Why an approved action must not begin, under a rule that came after its approval. Empty if it may.
QString lateDemandOn(Draft& draft, const ActionRecord& record);

} // namespace belay::rules
