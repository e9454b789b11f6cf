#pragma once

/// What each role may read.

#include "app/engine/loop/adapters.h"
#include "app/engine/store/history.h"

namespace belay {

Result<> checkMayRead(const Actor& actor, const Query& query);
bool isForWorkers(const Query& query);

/// Whether the query reads records that change. Those are answered between commits, on the engine's thread, so that
/// a reply is never older than an update sent before it. The others read what is only ever added to.
bool readsChangingRecords(const Query& query);

/// What only the engine's thread can tell. The queries that need it all read changing records.
struct Present
{
    Configuration& configuration;
    const State& live;
    Overview overview;
    Timestamp now;
};

Result<Json> answer(History& history, const Actor& actor, const Query& query, const Present* present = nullptr);

/// The part of an update that a client with the agent role may see, if any.
std::optional<Update> ownPartOf(const Update& update, const Actor& agent);

} // namespace belay
