#pragma once

#include "app/engine/store/history.h"

namespace belay {

/// An action as a model is told of it, with what its tool answered if it has run.
Result<Json> reportOn(History& history, const ActionRecord& record);

Result<CallState> readCall(History& history, const Actor& actor, const GetCall& query);

} // namespace belay
