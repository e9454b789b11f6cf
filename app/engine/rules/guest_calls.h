#pragma once

/// A guest's call, from its arrival until the guest has its one result.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const CallTool& command);
Result<Subject> handle(Draft& draft, const ReleaseCall& command);
Result<Subject> handle(Draft& draft, const ReportCall& command);

/// Whether it is one that a coding agent runs itself.
bool isDelegated(Draft& draft, const OpenCall& open);

/// Ends the coding agent's calls that the visit reports on, and with its turn the others too. A report with the key
/// "every TOOL" is on each call of that tool that was handed over and has no report of its own.
void takeReports(Draft& draft, Agent& agent, const VisitGuest& visit);

void cancelCall(Draft& draft, Agent& agent, const OpenCall& open, const QString& note);

bool isClaimed(const Agent& agent, const QString& callId);

/// Keeps the call's result for a retry, or updates the action that it waits for.
void claimResult(Agent& agent, const OpenCall& open);

/// The call has ended, so its claim, if it has one, begins to run out.
void startClaimClock(Agent& agent, const QString& callId, Timestamp now);

} // namespace belay::rules
