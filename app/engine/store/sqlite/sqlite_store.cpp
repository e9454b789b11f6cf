#include "app/engine/store/sqlite/sqlite_store.h"

#include "app/engine/store/sql/lineage.h"
#include "app/engine/store/sql/sql_history.h"
#include "app/engine/store/sqlite/migrations.h"
#include "app/engine/store/sqlite/replaced.h"
#include "app/engine/store/sqlite/scrubbing.h"
#include "app/platform/logging/log.h"

#include <QDir>

#include <filesystem>

namespace belay {
namespace {

using namespace std::chrono_literals;
using store::SqliteDatabase;

/// By name, since closing a descriptor of a SQLite file would drop this process's locks on it.
void keepToOwner(const QString& path)
{
    using std::filesystem::perms;
    constexpr perms others = perms::group_all | perms::others_all;
    std::error_code ignored;
    const std::filesystem::path file(path.toStdString());
    if (const auto found = status(file, ignored); exists(found) && (found.permissions() & others) != perms::none)
        permissions(file, others, std::filesystem::perm_options::remove, ignored);
}

} // namespace

SqliteStore::SqliteStore(const QString& folder)
    : SqlStore(folder, std::make_unique<SqliteDatabase>(folder + "/store.db", SqliteDatabase::Access::Write)),
      m_lock(folder + "/lock", SqliteDatabase::Access::Write, 100ms),
      m_seal(folder)
{ }

SqliteStore::~SqliteStore()
{
    m_database.reset(); // The seal is of the closed file.
}

Result<std::unique_ptr<Store>> SqliteStore::open(const QString& folder)
{
    auto store = std::make_unique<SqliteStore>(folder);
    if (const Result<> locked = store->lock(); !locked)
        return locked.error();
    if (const Result<> ready = store->prepare(); !ready)
        return ready.error();
    return std::unique_ptr<Store>(std::move(store));
}

Result<> SqliteStore::lock()
{
    // An empty database is the lock: the system releases it when a process dies, so it cannot go stale as a
    // file with a process id can, and taking it needs no room on the disk.
    Result<> locked = m_lock.attempt([this] {
        m_lock.runScript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
        return Done{};
    });
    if (!locked && locked.error().code == ErrorCode::Conflict)
        return Error{ErrorCode::Conflict, "Another Belay is using this workspace."};
    return locked;
}

Result<> SqliteStore::prepare()
{
    const bool isSealed = m_seal.read();
    Result<> ready = m_database->attempt([&]() -> Result<> {
        const bool isNew = m_database->integer("PRAGMA user_version") == 0;
        if (const Result<> migrated = store::migrate(*m_database, path()); !migrated)
            return migrated.error();
        store::Provenance provenance{.place = QDir(m_folder).canonicalPath(),
                                     .isNew = isNew,
                                     .isSealed = isSealed,
                                     .isBackup = m_database->integer("PRAGMA application_id") == store::backupMark,
                                     .notedRules = store::notedRules(m_folder)};
        if (provenance.isBackup)
            provenance.replaced = store::replacedStores(m_folder);
        m_lineage = store::traceLineage(*m_database, m_folder, provenance);
        if (isNew)
            m_seal.setEvents(0);
        m_lineage.known.isShorter = m_database->integer("SELECT max(seq) FROM events") < m_seal.events();
        m_lineage.mayBeCopy = m_lineage.mayBeCopy || m_lineage.known.isShorter;
        return Done{};
    });
    if (!ready)
        return ready;
    for (const char* name : {"", "/store.db", "/store.db-wal", "/store.db-shm"})
        keepToOwner(m_folder + name);
    // On a full disk this fails, and the store can still be read.
    const Result<> noted = m_database->attempt([this] {
        if (m_lineage.isNew)
            store::noteChecked(*m_database, m_lineage, {});
        else if (m_lineage.mayBeCopy)
            store::noteUnchecked(*m_database, m_lineage);
        m_seal.renewOnClosing();
        return Done{};
    });
    logIfFailed(lcStore(), "The store's lineage was not noted:", noted);
    return Done{};
}

void SqliteStore::noteChecked(const StoreChecked& checked)
{
    const Result<> noted = m_database->attempt([&] {
        if (checked.isBackup)
            m_database->runScript("PRAGMA application_id = 0");
        store::noteChecked(*m_database, m_lineage, checked);
        store::noteRules(*m_database, m_folder);
        return Done{};
    });
    logIfFailed(lcStore(), "The check of the store was not noted, and will be repeated:", noted);
}

std::unique_ptr<History> SqliteStore::historyIn(const QString& path)
{
    return std::make_unique<SqlHistory>(std::make_unique<SqliteDatabase>(path, SqliteDatabase::Access::Read));
}

Result<> SqliteStore::write(const Commit& commit)
{
    if (const Result<> written = SqlStore::write(commit); !written)
        return written.error();
    if (!commit.change.events.empty())
        m_seal.setEvents(commit.change.events.back().seq);
    if (commit.change.records.rules.empty())
        return Done{};
    const Result<> noted = m_database->attempt([this] {
        store::noteRules(*m_database, m_folder);
        return Done{};
    });
    logIfFailed(lcStore(), "A restore may lose the latest rules:", noted);
    return Done{};
}

Result<bool> SqliteStore::sweep()
{
    const auto checkpointAfter = [this](int pages) {
        return m_database->attempt([&] {
            m_database->runScript("PRAGMA wal_autocheckpoint = " + std::to_string(pages));
            return Done{};
        });
    };
    // A slice that had to copy a log of the usual length would take several times as long as any other.
    constexpr int usualPages = 1'000;
    const Result<> shortened = checkpointAfter(usualPages / 4);
    Result<bool> hasMore = shortened ? SqlStore::sweep() : shortened.error();
    logIfFailed(lcStore(), "The store's log stays short:", checkpointAfter(usualPages));
    return hasMore;
}

bool SqliteStore::tidyFiles(bool leavingNoTrace)
{
    constexpr qint64 pagesInSlice = 64;
    auto& file = static_cast<SqliteDatabase&>(*m_database);
    const auto hasRoomToGive = [&file] { return file.integer("PRAGMA freelist_count") > 4 * pagesInSlice; };
    if (file.integer("PRAGMA auto_vacuum") != 0 && hasRoomToGive()) {
        file.runScript("PRAGMA incremental_vacuum(" + std::to_string(pagesInSlice) + ")");
        // The file shrinks only with a checkpoint.
        if (!hasRoomToGive())
            file.runScript("PRAGMA wal_checkpoint");
        return true;
    }
    if (!leavingNoTrace)
        return false;
    // An earlier Belay, or another program that has copied the log into the file, did not scrub what it wrote.
    if (store::scrubNextPages(file.handle(), static_cast<int>(file.integer("PRAGMA page_size")), m_scrubbedBytes))
        return true;
    if (!file.emptyLog())
        throw store::Failure{.verdict = Error{ErrorCode::Conflict, "A long read is using the store."}};
    // Pages in memory still have their gaps as they were, and would bring them back into the log.
    file.runScript("PRAGMA shrink_memory");
    return false;
}

} // namespace belay
