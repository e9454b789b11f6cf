#pragma once

#include "app/sources/driver.h"

namespace belay::service {

const Driver& driver();

} // namespace belay::service
