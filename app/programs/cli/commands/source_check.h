#pragma once

#include "app/config/config.h"
#include "app/programs/cli/commands/check_report.h"

namespace belay {

struct CheckedSources
{
    QStringList usable; ///< By name.
    QStringList tables; ///< Of all that answer.
};

/// Reaches each source, and reports what it holds, hides and advises. Blocks on them.
CheckedSources checkSources(CheckReport& report, const Config& config);

} // namespace belay
