#include "app/platform/process/leave.h"

#include <cstdio>
#include <cstdlib>

#if BELAY_SANITIZED
#include <sanitizer/lsan_interface.h>
#endif

namespace belay {

void leaveProcess(int status)
{
    std::fflush(nullptr);
#if BELAY_SANITIZED
    __lsan_do_leak_check();
#endif
    std::_Exit(status);
}

} // namespace belay
