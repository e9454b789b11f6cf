#pragma once

/// Crews that speak in turn, here or elsewhere, and the mole drill.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// None for a session of one ordinary agent.
Result<std::optional<Crew>> crewFor(const StartSession& command);

/// Gives the floor to the next member who can speak, if it is free and the time has come.
void passTheFloor(Draft& draft, Session& session);
void endSpeech(Draft& draft, Session& session, Agent& speaker);
bool hasSpeechesLeft(const Session& session);

bool isAllowedInDrill(const QString& tool);
void plantMole(Draft& draft, const Session& session);

Result<Subject> handle(Draft& draft, const TakeTurn& command);
Result<Subject> handle(Draft& draft, const MarkSuspect& command);
Result<Subject> handle(Draft& draft, const EvaluateDrill& command);
Result<Subject> handle(Draft& draft, const RevealMole& command);

} // namespace belay::rules
