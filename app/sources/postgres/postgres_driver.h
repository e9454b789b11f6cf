#pragma once

#include "app/sources/driver.h"

namespace belay::postgres {

const Driver& driver();

} // namespace belay::postgres
