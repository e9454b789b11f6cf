#pragma once

/// The words in which the engine itself speaks to a model.

#include "app/engine/rules/steps.h"

namespace belay {

constexpr auto cueToSpeak = "It is your turn to speak.";

/// What follows the agent's system prompt: its place in the session, and its memories, given newest first.
QString briefing(const CallModel& step, const std::vector<Memory>& memories);

/// Heads each command and each agent's message with its sender. An agent's words go in as one quoted line, so they
/// can neither end the quotation nor start a line that looks like a command.
void labelSenders(std::vector<Message>& messages);

/// Heads each operator's message, and a subagent's task, with its day and who asks. In the system prompt these would
/// cost every conversation its prompt cache at midnight, and keep people from sharing one.
void dateRequests(std::vector<Message>& messages, const Agent& agent);

} // namespace belay
