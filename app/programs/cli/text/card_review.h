#pragma once

/// The parts of a card that help to judge its rows.

#include "app/programs/cli/text/diff.h"
#include "models/records/action.h"

namespace belay {

Lines renderConcerns(const Action& action, int width);

/// The rows counted by table, and their patterns. Nothing for a few rows of which none is unusual.
Lines renderPatterns(const Action& action, const ChangeTally& tally, int width);

/// Whole, laid out and highlighted. Nothing for an action without SQL from its proposer.
Diff renderSql(const Action& action, Detail detail);

} // namespace belay
