#pragma once

#include "app/config/config.h"
#include "app/config/setting.h"

namespace belay {

/// One without a name is called after its place, as in "rules[0]". `config` must have its sources, actions and tool
/// servers.
std::vector<Rule> readRules(const Setting& settings, const Config& config, const ConfigChecks& checks);

} // namespace belay
