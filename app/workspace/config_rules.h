#pragma once

#include "app/workspace/setting.h"
#include "models/domain/rule.h"

namespace belay {

/// One without a name is called after its place, as in "rules[0]".
std::vector<Rule> readRules(const Setting& settings);

} // namespace belay
