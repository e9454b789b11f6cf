#pragma once

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const SaveDashboard& command, const DashboardSpec& spec);
Result<Subject> handle(Draft& draft, const DeleteDashboard& command);

/// Saves what an agent has published, and says so in its transcript.
Result<ToolOutput> publishDashboard(Draft& draft, const Agent& agent, const CallPublished& call);

} // namespace belay::rules
