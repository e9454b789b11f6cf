#pragma once

/// A tool that a workspace cannot use would cost tokens in every request, and invite calls that must fail.

#include "app/config/config.h"
#include "models/records/message.h"

namespace belay {

/// The names without those of the built-in tools that this workspace has no use for.
QStringList usableTools(QStringList granted, const Config& config);

/// The built-in tools that a request carries, worded for this workspace. They change only with `belay.json`.
QList<ToolSpec> builtInToolsFor(const QStringList& granted, const Config& config);

} // namespace belay
