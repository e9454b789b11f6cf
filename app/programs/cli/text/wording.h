#pragma once

/// How records read at the command line.

#include "app/programs/cli/terminal/line.h"
#include "models/protocol/update.h"

namespace belay {

constexpr auto offlineLabel = "offline model: rule-based, not an LLM";

Style styleOf(Severity severity);
Line statusOf(const Action& action);
Line statusOf(const Session& session);
/// In the local time zone, to the second.
QString localTime(Timestamp time);
/// Such as "amount=500 depot="DEP-1"", on one line.
QString argumentsText(const Json& arguments);
/// Ends `text` with a full stop unless it is empty or has one.
QString sentence(const QString& text);

} // namespace belay
