#include "tests/support/node.h"

#include "tests/support/files.h"

#include <QProcess>
#include <QStandardPaths>

namespace belay::test {

QString nodeProgram(int leastVersion)
{
    if (!QFile::exists(sourcePath("tests/interop/node_modules")))
        return {};
    for (const QString& program : {QStandardPaths::findExecutable("node"), sourcePath("build/node22/bin/node")}) {
        QProcess node;
        node.start(program, {"--version"});
        if (node.waitForFinished() && node.readAll().mid(1).split('.').first().toInt() >= leastVersion)
            return program;
    }
    return {};
}

QStringList loopbackOnly(const QString& script)
{
    return {"--require", sourcePath("tests/interop/loopback_only.cjs"), sourcePath("tests/interop/" + script)};
}

} // namespace belay::test
