#pragma once

#include "app/config/provider_config.h"
#include "app/config/setting.h"
#include "models/records/usage.h"

#include <map>

namespace belay {

std::map<QString, Price> readPrices(const Setting& settings, const std::vector<ProviderConfig>& providers);
Budget readBudget(const Setting& setting);

} // namespace belay
