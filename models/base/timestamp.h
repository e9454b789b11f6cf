#pragma once

#include <QString>

#include <chrono>
#include <optional>

namespace belay {

using Milliseconds = std::chrono::milliseconds;
using Timestamp = std::chrono::sys_time<Milliseconds>;

Timestamp currentTime();

/// UTC, ISO 8601, with milliseconds.
QString toIsoText(Timestamp time);
std::optional<Timestamp> fromIsoText(const QString& text);

} // namespace belay
