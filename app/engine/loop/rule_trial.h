#pragma once

#include "app/engine/loop/answers.h"

namespace belay {

Result<RuleTrials> tryRule(History& history, const Present& present, const TryRule& query);

} // namespace belay
