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

} // namespace belay
