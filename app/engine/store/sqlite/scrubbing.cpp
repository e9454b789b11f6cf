#include "app/engine/store/sqlite/scrubbing.h"

#include "app/engine/store/stored.h"
#include "models/base/limits.h"

#include <QScopeGuard>
#include <QtEndian>

#include <bit>
#include <mutex>
#include <sqlite3.h>

namespace belay::store {
namespace {

/// The page with its gap blanked. Empty if there is nothing in that, or it is no leaf, since only those hold records.
QByteArray scrubbed(QByteArrayView page)
{
    constexpr char indexLeaf = 0x0a;
    constexpr char tableLeaf = 0x0d;
    constexpr qsizetype headerSize = 8;
    if (page.front() != indexLeaf && page.front() != tableLeaf)
        return {};
    const qsizetype start = headerSize + 2 * qsizetype{qFromBigEndian<quint16>(page.data() + 3)};
    const qsizetype firstCell = qFromBigEndian<quint16>(page.data() + 5);
    const qsizetype end = firstCell == 0 ? 64 * kibibyte : firstCell;
    if (start >= end || end > page.size()
        || std::all_of(page.begin() + start, page.begin() + end, [](char byte) { return byte == 0; }))
        return {};
    QByteArray clean = page.toByteArray();
    std::fill(clean.begin() + start, clean.begin() + end, 0);
    return clean;
}

/// The system's own VFS, with one function of its files replaced.
struct ScrubbingVfs
{
    sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
    sqlite3_vfs own = *system;
    std::once_flag sawFile;
    const sqlite3_io_methods* systemMethods = nullptr;
    sqlite3_io_methods ownMethods{};
};

// SQLite keeps its list of these for the whole process.
ScrubbingVfs& theVfs()
{
    static ScrubbingVfs vfs;
    return vfs;
}

int writeScrubbed(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset)
{
    constexpr int smallestPage = 512;
    const bool isPage = size >= smallestPage && std::has_single_bit(static_cast<unsigned>(size)) && offset % size == 0;
    const QByteArray clean = isPage ? scrubbed(QByteArrayView(static_cast<const char*>(data), size)) : QByteArray();
    return theVfs().systemMethods->xWrite(file, clean.isEmpty() ? data : clean.constData(), size, offset);
}

int openScrubbing(sqlite3_vfs* /*own*/, const char* name, sqlite3_file* file, int flags, int* flagsInUse)
{
    ScrubbingVfs& vfs = theVfs();
    const int status = vfs.system->xOpen(vfs.system, name, file, flags, flagsInUse);
    if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0)
        return status;
    std::call_once(vfs.sawFile, [&vfs, file] {
        vfs.systemMethods = file->pMethods;
        vfs.ownMethods = *file->pMethods;
        vfs.ownMethods.xWrite = writeScrubbed;
    });
    file->pMethods = &vfs.ownMethods;
    return status;
}

void requireOk(int status)
{
    constexpr int primaryCode = 0xff;
    if (status != SQLITE_OK)
        throw Failure{status & primaryCode, QString::fromUtf8(sqlite3_errstr(status))};
}

} // namespace

const char* scrubbingVfs()
{
    static const char* const name = [] {
        sqlite3_vfs& vfs = theVfs().own;
        vfs.zName = "belay-scrubbing";
        vfs.xOpen = openScrubbing;
        sqlite3_vfs_register(&vfs, 0);
        return vfs.zName;
    }();
    return name;
}

bool scrubNextPages(sqlite3* database, int pageSize, qint64& offset)
{
    sqlite3_file* file = nullptr;
    requireOk(sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file));
    const sqlite3_io_methods& io = *file->pMethods;
    // In WAL mode only a checkpoint writes to the file, and this is its lock: see sqlite.org/walformat.html.
    constexpr int checkpointLock = 1;
    requireOk(io.xShmLock(file, checkpointLock, 1, SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE));
    const auto unlock =
        qScopeGuard([&] { io.xShmLock(file, checkpointLock, 1, SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE); });

    sqlite3_int64 fileSize = 0;
    requireOk(io.xFileSize(file, &fileSize));
    const qint64 size = std::min<qint64>(fileSize - offset, mebibyte) / pageSize * pageSize;
    if (size <= 0)
        return false;
    QByteArray pages(size, Qt::Uninitialized);
    requireOk(io.xRead(file, pages.data(), static_cast<int>(size), offset));
    bool hasWritten = false;
    for (qint64 start = 0; start < size; start += pageSize) {
        // Only the gap differs, so a write that is torn does no harm.
        if (const QByteArray clean = scrubbed(QByteArrayView(pages).sliced(start, pageSize)); !clean.isEmpty()) {
            requireOk(io.xWrite(file, clean.constData(), pageSize, offset + start));
            hasWritten = true;
        }
    }
    if (hasWritten)
        requireOk(io.xSync(file, SQLITE_SYNC_NORMAL));
    offset += size;
    return true;
}

} // namespace belay::store
