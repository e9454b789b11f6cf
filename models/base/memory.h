#pragma once

#include <malloc.h>

namespace belay {

/// The C library keeps what has been freed, in pieces that other threads and large buffers cannot use. This returns it
/// to the system, which takes tens of milliseconds after a large change.
inline void giveBackMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace belay
