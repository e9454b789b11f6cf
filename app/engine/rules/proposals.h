#pragma once

/// An action from its proposal to the decision on it.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const ProposeAction& command, const ReviewedProposal& proposal);
Result<Subject> handle(Draft& draft, const EditAction& command, const ReviewedProposal& proposal);
Result<Subject> handle(Draft& draft, const ApproveAction& command);
Result<Subject> handle(Draft& draft, const RejectAction& command);
Result<Subject> handle(Draft& draft, const ResolveAction& command);
Result<> handle(Draft& draft, const ActionReviewed& input);

ActionId newActionId(const Context& context);

/// `origin` says who proposes it, why, and what it replaces.
ActionRecord& addProposal(Draft& draft, const ReviewedProposal& proposal, ActionRecord origin, const QString& actor);

/// Puts a new proposal in the place of one that has just ended, and makes its agent wait for that instead. If
/// that one is withdrawn, the actor has edited it.
ActionRecord& replace(Draft& draft, ActionRecord& old, const ReviewedProposal& proposal, const QString& notice);

} // namespace belay::rules
