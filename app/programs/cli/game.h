#pragma once

/// The hooks through which the command line shows and plays a crew's game.

#include "app/programs/cli/terminal/line.h"
#include "app/programs/cli/verb.h"
#include "models/records/session.h"

namespace belay {

struct GameFact
{
    const char* label;
    QString text;
};

/// How the session's game stands, if it plays one.
std::optional<GameFact> gameFact(const Session& session);
/// What the operator can do next in it, if anything.
Lines nextMovesInGame(Invocation& invocation, const Session& session);
Verbs gameVerbs();

} // namespace belay
