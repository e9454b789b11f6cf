#pragma once

/// What a model is told of an action. None of it comes from a hidden column, or from a remark for the team.

#include "app/engine/rules/reviewed_rows.h"

namespace belay::rules {

constexpr int rowsInReport = 20;

/// With the keys and the changed columns of its first rows.
Json reportForModel(const ActionRecord& record, const RowChanges& changes);
/// The same for a preview of which no card was made.
Json reportForModel(const ReviewedProposal& proposal);

/// A report as JSON text that starts with its status and ends with what may be long, so that any excerpt tells what
/// happened.
QString verdictFirst(const Json& report);

/// An agent may know only of its own session's actions, and a guest also of those of its token.
bool isVisibleTo(const Action& action, const SessionId& session, const QString& guestOwner);

} // namespace belay::rules
