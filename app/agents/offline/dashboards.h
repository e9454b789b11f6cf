#pragma once

#include "app/agents/offline/data_types.h"

namespace belay::offline {

/// Builds or revises a dashboard. Nothing if the request is about something else.
std::optional<Answer> answerDashboard(Turn& turn, const DataTypes& types, Words words);

QStringList dashboardPatterns(const Turn& turn);

} // namespace belay::offline
