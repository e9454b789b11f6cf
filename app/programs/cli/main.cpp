#include "app/platform/process/leave.h"
#include "app/programs/cli/invocation.h"
#include "app/server/access/hide_links.h"

#include <QCoreApplication>
#include <QThread>

#include <malloc.h>

namespace {

int runProgram(int argc, char** argv)
{
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // GLib's event loop makes a system call for every posted event, and only a desktop has a use for it.
    qputenv("QT_NO_GLIB", "1");
    // Nearly each thread would get a heap of its own, which keeps what that thread once needed.
    mallopt(M_ARENA_MAX, std::max(2, QThread::idealThreadCount()));
    // Large buffers then grow without being copied, and go back to the system when they are freed.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    // Otherwise the pieces of a large change are merged all at once, while every other thread waits.
    mallopt(M_MXFAST, 0);
    const QCoreApplication application(argc, argv);
    const QStringList words = QCoreApplication::arguments();
    belay::hideLinks(argc, argv);
    QCoreApplication::setApplicationName("belay");
    QCoreApplication::setApplicationVersion(BELAY_VERSION);

    const belay::Verbs verbs = belay::allVerbs();
    belay::Invocation invocation(words, verbs, environment);
    return invocation.exec();
}

} // namespace

int main(int argc, char** argv)
{
    belay::leaveProcess(runProgram(argc, argv));
}
