#pragma once

/// Crews that speak in turn, here or elsewhere.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// None for a session of one ordinary agent.
Result<std::optional<Crew>> crewFor(const StartSession& command);

/// Gives the floor to the next member who can speak, if it is free and the time has come.
void passTheFloor(Draft& draft, Session& session);
void endSpeech(Draft& draft, Session& session, Agent& speaker);
bool hasSpeechesLeft(const Session& session);

Result<Subject> handle(Draft& draft, const TakeTurn& command);

// A crew may play a game. These hooks are all that the other rules know of it.

bool asksForGame(const StartSession& command);
/// Before the session has its agents.
void openGame(Session& session);
bool gameAllowsTool(const Session& session, const QString& tool);
/// Once it has them.
void dealSecretRoles(Draft& draft, const Session& session);
/// For a crew that has no prompt to take its title from.
QString crewTitle(const Session& session);
void noteSpeechInGame(Draft& draft, Session& session, Agent& speaker);

} // namespace belay::rules
