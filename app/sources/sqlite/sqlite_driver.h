#pragma once

#include "app/sources/driver.h"

namespace belay::sqlite {

constexpr auto scheme = "sqlite:";

const Driver& driver();

} // namespace belay::sqlite
