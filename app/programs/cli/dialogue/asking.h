#pragma once

#include "app/programs/cli/invocation.h"

namespace belay {

/// Asks a card's agent, waits for as long as that is at work on an answer, and prints what it said. `done` gets the
/// card as it then is, or what has replaced it.
void askAboutCard(Invocation& invocation, const ActionId& id, const QString& question, QObject* context,
                  const Callback<Action>& done);

/// After a rejection, says how to remove the notes that the agent kept during that request.
void offerKeptNotes(Invocation& invocation, const Action& action, const std::function<void()>& done);

} // namespace belay
