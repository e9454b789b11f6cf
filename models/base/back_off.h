#pragma once

#include "models/base/timestamp.h"

#include <algorithm>

namespace belay {

/// The wait before another attempt: `first`, doubled for each of the earlier waits in a row, up to `longest`.
constexpr Milliseconds backOffAfter(int earlierWaits, Milliseconds first, Milliseconds longest)
{
    Milliseconds wait = first;
    for (; earlierWaits > 0 && wait < longest; --earlierWaits)
        wait *= 2;
    return std::min(wait, longest);
}

} // namespace belay
