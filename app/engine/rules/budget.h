#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<> checkBudget(const Budget& budget);

/// One call's usage with its cost, if that can be known.
Usage priced(Usage usage, const std::optional<Price>& price);

/// Why the session's budget allows no further model call; empty if it does. A budget that cannot be measured,
/// for want of a price or a count, allows none.
QString budgetObjection(const Session& session);

/// Why the present request, with all of its agents, may make no further model call until it is resumed; empty if it
/// may.
QString requestObjection(const Session& session, const Limits& limits);

/// The limits of a request count from now.
void beginRequest(Session& session);

/// Fails if approving the action could take its session past its budget of changed rows. Those that are approved
/// and have not yet run count too.
Result<> checkRowBudget(const State& state, const Action& action);

/// Counts rows that the action has changed, or may have, towards its session.
void spendRows(Draft& draft, const Action& action, qint64 rows);

} // namespace belay::rules
