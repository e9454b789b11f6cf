#include "tests/support/processes.h"

#include <QDir>

namespace belay::test {

QList<qint64> processesMarked(const QString& mark)
{
    QList<qint64> found;
    for (const QString& id : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        // A zombie's command line is empty.
        QFile commandLine("/proc/" + id + "/cmdline");
        if (commandLine.open(QIODevice::ReadOnly) && commandLine.readAll().contains(mark.toUtf8()))
            found << id.toLongLong();
    }
    return found;
}

} // namespace belay::test
