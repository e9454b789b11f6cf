#pragma once

#include "app/programs/cli/terminal/line.h"
#include "app/programs/cli/verb.h"

namespace belay {

/// The verbs of one group, or all of them if `group` is empty.
Lines overviewHelp(const Verbs& verbs, const QString& group);
Lines verbHelp(const Verb& verb);
/// All the help, in roff.
QString manualPage(const Verbs& verbs);

} // namespace belay
