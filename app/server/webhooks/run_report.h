#pragma once

#include "app/config/config.h"
#include "models/protocol/update.h"

namespace belay {

/// What an automation has to say to whoever is under its `notify`.
struct RunReport
{
    QString notify;
    QString text; ///< A line of Belay's own, and then the answer as the agent wrote it.
};

/// None unless the event is the end of a run that left a report, or an automation's pausing itself.
std::optional<RunReport> reportOfRun(const Event& event, const Update& update, const Config& config);

} // namespace belay
