/// Preloaded into the real program, this kills it at the boundary that TRIPWIRE counts. A killed process loses only
/// what it has not yet written, so these are all the states that it can leave: before each burst of writes, part of
/// the way through one, after its sync, and before a file is removed.
///
/// With TRIPWIRE=each it stops the program at every boundary instead, for the test to continue or kill.

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

namespace {

thread_local int writesSinceSync = 0;

void passBoundary()
{
    static const char* const setting = std::getenv("TRIPWIRE");
    static std::atomic<long> left = setting ? std::strtol(setting, nullptr, 10) : 0;
    if (setting && std::strcmp(setting, "each") == 0)
        (void)raise(SIGSTOP);
    else if (--left == 0)
        kill(getpid(), SIGKILL);
}

template<class Function>
Function* original(const char* name)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int syncWith(const char* name, int file)
{
    const int status = original<int(int)>(name)(file);
    writesSinceSync = 0;
    passBoundary();
    return status;
}

} // namespace

ssize_t pwrite64(int fd, const void* buf, size_t n, off64_t offset)
{
    if (++writesSinceSync == 1 || writesSinceSync == 3)
        passBoundary();
    return original<ssize_t(int, const void*, size_t, off64_t)>("pwrite64")(fd, buf, n, offset);
}

int fsync(int fd)
{
    return syncWith("fsync", fd);
}

int fdatasync(int fildes)
{
    return syncWith("fdatasync", fildes);
}

int unlink(const char* name) noexcept
{
    passBoundary();
    return original<int(const char*)>("unlink")(name);
}
