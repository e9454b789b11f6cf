#pragma once

/// Proposals that equal an open card, or an action that has run.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Equal for changes that do the same to their rows, in any order.
QByteArray movementsOf(const RowChanges& changes);
Likeness likenessOf(const Action& action, const QByteArray& movements);

/// The open card that the session or client of `origin` already has for this proposal, if any. Logs the repetition.
const ActionRecord* cardRepeatedBy(Draft& draft, const ReviewedProposal& proposal, const ActionRecord& origin,
                                   const ActionId& except = {});

/// Remarks on a new card, and on those that it equals. Returns one of those, or else the like action that ran lately.
ActionId flagDuplicates(Draft& draft, ActionRecord& record);

/// Remarks on the open cards that equal an action that this change has executed.
void noteRuns(Draft& draft);

} // namespace belay::rules
