#pragma once

/// A tool call, from being opened to its one result.

#include "app/engine/rules/draft.h"

namespace belay::rules {

constexpr int maxOpenCalls = 250;

/// Refuses the call, runs it if it needs only the engine, or else leaves it as a step.
void openCall(Draft& draft, Agent& agent, const OpenCall& open);

/// Makes the open call's card, which a rule may approve at once. Null if the call was answered instead.
Action* proposeForCall(Draft& draft, Agent& agent, const QString& callId, const ReviewedProposal& proposal,
                       const ProposalTerms& terms);

Result<> handle(Draft& draft, const ToolAnswered& input);
Result<> handle(Draft& draft, const CallPreviewed& input);
Result<> handle(Draft& draft, const CallPublished& input);

/// Fails the calls that are now denied and have no result yet, so that one which a pause, a restart or a busy source
/// has held back never begins.
Result<> handle(Draft& draft, const RulesChanged& input);

/// Gives an open call its one result.
Message& answerCall(Draft& draft, Agent& agent, QString callId, const QString& text, const QString& summary);

/// Makes the call wait for this action, and says so in the transcript.
void awaitAction(Draft& draft, Agent& agent, OpenCall& open, const Action& action, const QString& notice);

OpenCall& callAwaiting(Agent& agent, const ActionId& action);

/// Counts one more of this setback, and returns it as it then stands.
const Setback& noteSetback(Agent& agent, const QString& digest, const QString& reason);

} // namespace belay::rules
