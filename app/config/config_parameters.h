#pragma once

#include "app/config/parameters.h"
#include "app/config/setting.h"

namespace belay {

/// An action's `params`.
std::vector<Parameter> readParameters(const Setting& params);

/// Refuses a key that SQL could not write as `:name`.
void requireBindableName(const Setting& setting);

} // namespace belay
