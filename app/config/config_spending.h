#pragma once

#include "app/agents/providers/model.h"
#include "app/config/setting.h"

#include <map>

namespace belay {

std::map<QString, Price> readPrices(const Setting& settings, const std::vector<ProviderConfig>& providers);
Budget readBudget(const Setting& setting);

} // namespace belay
