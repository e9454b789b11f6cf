#pragma once

/// What each role may read.

#include "app/engine/loop/adapters.h"
#include "app/engine/store/history.h"

namespace belay {

Result<> checkMayRead(const Actor& actor, const Query& query);
Answerer answererOf(const Query& query);

/// What only the engine's thread can tell.
struct Present
{
    Configuration& configuration;
    const State& live;
    Overview overview; ///< For a member, of their own work.
    Timestamp now;
};

/// For `Answerer::Readers`.
Result<Json> answer(History& history, const Actor& actor, const Query& query);
/// For `Answerer::Engine`.
Result<Json> answer(History& history, const Actor& actor, const Query& query, const Present& present);

} // namespace belay
