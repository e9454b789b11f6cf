#pragma once

/// Everyday wording for data that is shaped like the demo's: units, depots and supplies.

#include "app/agents/offline/data_types.h"

namespace belay::offline {

/// Answers "Which units are low on water?" and "Send 500 water from DEP-1 to UNIT-1". Empty for any other request,
/// and for data of another shape.
std::optional<Answer> answerRelief(Turn& turn, const DataTypes& types, const Json& actions, const Words& words);

/// Requests that `answerRelief` would understand here, with placeholders for the values.
QStringList reliefPatterns(const DataTypes& types, const Json& actions);

} // namespace belay::offline
