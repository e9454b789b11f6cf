#pragma once

#include "app/tools/workstation/folder.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

#include <QDir>

namespace belay::test {

/// A workspace that is also the agent's folder, with a file beside it that the agent must not reach.
struct Desk
{
    Desk()
    {
        write("../outside/secret.txt", "treasure\n");
        for (const char* own : {"belay.json", ".belay/owner", "agents/coder.json"})
            write(own, "treasure\n");
    }

    [[nodiscard]] QString path(const QString& name = {}) const { return QDir(outer.filePath("desk")).filePath(name); }
    [[nodiscard]] Folder folder() const { return must(Folder::open(".", path())); }
    [[nodiscard]] QByteArray read(const QString& name) const { return readFile(path(name)); }

    void write(const QString& name, const QByteArray& bytes) const
    {
        const QString file = QDir::cleanPath(path(name));
        QDir().mkpath(QFileInfo(file).path());
        writeFile(file, bytes);
    }

    void link(const QString& name, const QString& target) const
    {
        if (!QFile::link(target, path(name)))
            abortTest("Cannot make the link " + name);
    }

    void writeScript(const QString& name, const QByteArray& body) const
    {
        write(name, "#!/bin/sh\n" + body + '\n');
        QFile::setPermissions(path(name), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }

    QTemporaryDir outer;
};

} // namespace belay::test
