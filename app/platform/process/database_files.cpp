#include "app/platform/process/database_files.h"

#include <QFile>

#include <algorithm>
#include <filesystem>
#include <mutex>

namespace belay {
namespace {

struct NotedDatabases
{
    std::mutex mutex;
    QStringList paths;
};

NotedDatabases& notedDatabases()
{
    static NotedDatabases noted;
    return noted;
}

std::filesystem::path nativePath(const QString& path)
{
    return QFile::encodeName(path).toStdString();
}

QString realPathOf(const QString& path)
{
    std::error_code failure;
    const std::filesystem::path real = weakly_canonical(absolute(nativePath(path), failure), failure);
    return failure ? path : QFile::decodeName(real.c_str());
}

} // namespace

void noteDatabase(const QString& path)
{
    NotedDatabases& noted = notedDatabases();
    const std::scoped_lock lock(noted.mutex);
    if (!noted.paths.contains(path))
        noted.paths << path;
}

QStringList databaseFiles()
{
    NotedDatabases& noted = notedDatabases();
    std::unique_lock lock(noted.mutex);
    const QStringList paths = noted.paths;
    lock.unlock();

    QStringList files;
    for (const QString& path : paths) {
        // SQLite follows links, and keeps the journals beside the real file.
        const QString real = realPathOf(path);
        files << real << real + "-journal" << real + "-wal" << real + "-shm";
    }
    return files;
}

bool isDatabaseFile(const QString& path)
{
    const QString real = realPathOf(path);
    return std::ranges::any_of(databaseFiles(), [&real, native = nativePath(real)](const QString& file) {
        std::error_code missing;
        return file == real || equivalent(nativePath(file), native, missing);
    });
}

} // namespace belay
