#pragma once

/// Making and revoking standing rules, and letting them decide cards.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const AddRule& command);
Result<Subject> handle(Draft& draft, const RevokeRule& command);

/// Makes the rule that a card offers. For SQL it covers no more than the card changes.
Result<> allowFromCard(Draft& draft, const ActionRecord& record, Allowance allowance);

/// Ends what was allowed for this session only.
void dropAllowancesOf(Draft& draft, const SessionId& session);

/// The rule that denies the proposal, if any does. Before its preview there is no `tally`.
const Rule* denialOf(Draft& draft, const Party& party, const Proposal& proposal, const QString& reason = {},
                     const std::vector<TableTally>& tally = {});

/// Approves a new proposal if a rule allows it, and says whether it did.
bool approveByRule(Draft& draft, ActionRecord& record);

void logDenial(Draft& draft, const Rule& rule, const Party& party, const QString& tool);

/// For a session that is deleted, whose id another may take.
void dropRulesOf(Draft& draft, const SessionId& session);

} // namespace belay::rules
