#pragma once

/// A guest's call, from its arrival until the guest has its one result.

#include "app/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const CallTool& command);
Result<Subject> handle(Draft& draft, const ReleaseCall& command);
Result<Subject> handle(Draft& draft, const ReportCall& command);

void cancelCall(Draft& draft, Agent& agent, const OpenCall& open, const QString& note);

bool isClaimed(const Agent& agent, const QString& callId);

/// Keeps the call's result for a retry, or updates the action that it waits for.
void claimResult(Agent& agent, const OpenCall& open);

/// The call has ended, so its claim, if it has one, begins to run out.
void startClaimClock(Agent& agent, const QString& callId, Timestamp now);

} // namespace belay::rules
