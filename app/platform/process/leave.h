#pragma once

namespace belay {

/// Ends the process without the libraries' own clean-up, which would free what other threads may still use: one that
/// waits in libpq for a host that hangs, or one that Qt calls finished while it still runs OpenSSL's destructors.
[[noreturn]] void leaveProcess(int status);

} // namespace belay
