#pragma once

/// An agent's loop: a model call, then one result for each tool call, then the next model call.

#include "app/rules/draft.h"

namespace belay::rules {

Result<> handle(Draft& draft, const ModelAnswered& input);
Result<> handle(Draft& draft, const ModelRetried& input);
Result<> handle(Draft& draft, const ToolAnswered& input);
Result<> handle(Draft& draft, const CallPreviewed& input);

/// Gives an open call its one result.
Message& answerCall(Draft& draft, Agent& agent, QString callId, const QString& text, const QString& summary);

/// Makes the call wait for this action, and says so in the transcript.
void awaitAction(Draft& draft, const Agent& agent, OpenCall& open, const Action& action, const QString& notice);

OpenCall& callAwaiting(Agent& agent, const ActionId& action);

/// Counts one more of this setback, and returns it as it then stands.
const Setback& noteSetback(Agent& agent, const QString& digest, const QString& reason);

} // namespace belay::rules
