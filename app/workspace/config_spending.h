#pragma once

#include "app/providers/model.h"
#include "app/workspace/setting.h"

#include <map>

namespace belay {

std::map<QString, Price> readPrices(const Setting& settings, const std::vector<ProviderConfig>& providers);
Budget readBudget(const Setting& setting);

} // namespace belay
