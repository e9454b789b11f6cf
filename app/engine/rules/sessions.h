#pragma once

/// Starting sessions and their agents, and speaking to them.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const StartSession& command);
Result<Subject> handle(Draft& draft, const SendMessage& command);
Result<Subject> handle(Draft& draft, const SteerAgent& command);

/// The main agent, or in an automation's run the latest that has a model.
QString agentSpokenTo(const Draft& draft, const Session& session);
Result<Session*> sessionToEdit(Draft& draft, const SessionId& id);
/// The error lists the session's agents.
Result<Agent*> agentToEdit(Draft& draft, const Session& session, const QString& name);

/// Adds the registry's agent `kind` to the session. `agent` holds its parent and the model that was asked for.
/// After an error nothing has changed.
Result<Agent*> addAgent(Draft& draft, Session& session, const QString& kind, Agent agent);

/// Makes a finished or failed session run again. Its agents are built anew, so that mending the configuration
/// mends the session.
Result<> restart(Draft& draft, Session& session);

/// Stores a message for the agent's next model call. After an error nothing has changed.
Result<Message*> enqueue(Draft& draft, Agent& recipient, Origin origin, const QString& author, const QString& text);

} // namespace belay::rules
