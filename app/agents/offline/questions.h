#pragma once

#include "app/agents/offline/data_types.h"

namespace belay::offline {

/// Lists, counts, totals or describes one type, or shows one of its objects.
Answer answerQuestion(Turn& turn, const DataTypes& types, Words words);

} // namespace belay::offline
