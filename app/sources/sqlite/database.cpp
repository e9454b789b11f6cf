#include "app/sources/sqlite/database.h"

#include <QFileInfo>
#include <QScopeGuard>

namespace belay::sqlite {
namespace {

constexpr int stepsBetweenClockChecks = 100;
constexpr int lockPollMilliseconds = 2;
constexpr int maxPatternBytes = 1000;
/// One row of many large values would otherwise exhaust the machine before any limit of ours is consulted.
constexpr qint64 maxHeapBytes = 1024 * mebibyte;

Failure::Cause causeOf(int status, const char* reason)
{
    using enum Failure::Cause;
    if (status == SQLITE_CONSTRAINT_PRIMARYKEY || status == SQLITE_CONSTRAINT_UNIQUE
        || status == SQLITE_CONSTRAINT_ROWID)
        return Duplicate;
    if ((status & 0xff) != SQLITE_CONSTRAINT && status != SQLITE_MISMATCH)
        return Other;
    // RESTRICT has the status of a trigger's RAISE.
    return qstrcmp(reason, foreignKeyFailed) == 0 ? Reference : Rejection;
}

} // namespace

QString quoted(QString name)
{
    return '`' + name.replace('`', "``") + '`';
}

Database::Database(const QString& path, Mode mode, const Deadline& deadline)
    : m_path(path), m_modified(modificationTime()), m_deadline(deadline)
{
    // An absolute path cannot be taken for ":memory:" or a URI.
    const QByteArray file = QFileInfo(path).absoluteFilePath().toUtf8();
    const int access = mode == Mode::ReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (QFileInfo(path).isDir())
        throw Failure{errorFor(SQLITE_CANTOPEN), SQLITE_CANTOPEN};
    sqlite3* opened = nullptr;
    const int status =
        m_environment.open(file.constData(), &opened, access | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE);
    m_handle.reset(opened);
    check(status);

    setCallbacks();
    sqlite3_hard_heap_limit64(maxHeapBytes);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, maxValueBytes);
    sqlite3_limit(opened, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, maxPatternBytes);
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);

    // The other modules, such as dbstat and sqlite_dbpage, show the file beneath its tables.
    std::array<const char*, 11> modules{"fts3",  "fts4",      "fts4aux", "fts5",      "fts5vocab",
                                        "rtree", "rtree_i32", "geopoly", "json_each", "json_tree"};
    sqlite3_drop_modules(opened, modules.data());
    configure(SQLITE_DBCONFIG_DEFENSIVE, true);
    // Bound values must not change a statement's program once the guard has read it.
    configure(SQLITE_DBCONFIG_ENABLE_QPSG, true);
    // Old views and triggers write strings in double quotes. The guard holds new SQL to the standard.
    configure(SQLITE_DBCONFIG_DQS_DML, true);
    configure(SQLITE_DBCONFIG_ENABLE_FKEY, true);
}

void Database::setCallbacks()
{
    const auto waitForLock = [](void* self, int /*attempts*/) -> int {
        sqlite3_sleep(lockPollMilliseconds);
        return !static_cast<Database*>(self)->m_deadline.hasPassed();
    };
    const auto mustEnd = [](void* self) -> int {
        auto* database = static_cast<Database*>(self);
        // The deadline still bounds the wait for a lock, but must not cut into the commit itself.
        if (database->m_isCommitting)
            return 0;
        try {
            if (database->m_deadline.hasPassed())
                database->stop({database->m_deadline.error()});
            else if (database->m_watch)
                database->m_watch();
        } catch (const Failure& failure) {
            database->stop(failure);
        }
        return database->isStopped();
    };
    const auto vetoesCommit = [](void* self) -> int {
        const auto* database = static_cast<Database*>(self);
        return !database->m_isCommitting || database->m_isRedefined;
    };
    sqlite3_busy_handler(handle(), waitForLock, this);
    sqlite3_progress_handler(handle(), stepsBetweenClockChecks, mustEnd, this);
    sqlite3_commit_hook(handle(), vetoesCommit, this);
}

void Database::begin(Mode mode)
{
    if (mode == Mode::ReadWrite && !m_isSetUpToWrite) {
        // Without spilling, nothing reaches the file before the commit. EXTRA also syncs the journal's removal.
        runParsingSchema("PRAGMA cache_spill = OFF; PRAGMA synchronous = EXTRA");
        m_isSetUpToWrite = true;
    }
    // Where SQLite skips what it cannot parse, it also takes a schema for whole that it was interrupted in reading.
    if (m_isRedefined || m_skipsUnparsed)
        forgetSchema();
    m_isRedefined = false;
    run(mode == Mode::ReadWrite ? "BEGIN IMMEDIATE" : "BEGIN; PRAGMA schema_version");
    runParsingSchema("SELECT 1 FROM main.sqlite_schema LIMIT 1");
    sqlite3_set_last_insert_rowid(handle(), 0);
}

void Database::runParsingSchema(const QString& sql)
{
    try {
        run(sql);
    } catch (const Failure& failure) {
        const QByteArray reason = sqlite3_errmsg(handle());
        if (primaryStatus(failure) != SQLITE_CORRUPT || !reason.startsWith("malformed database schema")
            || reason.endsWith("invalid rootpage"))
            throw;
        // A newer SQLite wrote it. With DEFENSIVE on, this switch only makes the parser go on past an error.
        m_skipsUnparsed = true;
        configure(SQLITE_DBCONFIG_WRITABLE_SCHEMA, true);
        run(sql);
    }
}

void Database::forgetSchema()
{
    run("PRAGMA writable_schema = RESET");
    configure(SQLITE_DBCONFIG_WRITABLE_SCHEMA, m_skipsUnparsed);
}

void Database::redefine(const std::map<QString, QString>& tables)
{
    m_isRedefined = true;
    const auto restore = qScopeGuard([this] { sqlite3_db_config(handle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr); });
    configure(SQLITE_DBCONFIG_DEFENSIVE, false);
    configure(SQLITE_DBCONFIG_WRITABLE_SCHEMA, true);
    for (const auto& [name, sql] : tables) {
        prepare("UPDATE main.sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?")
            .with(Json::array({sql, name}))
            .step();
    }
    forgetSchema();
}

bool Database::hasWriter() const
{
    sqlite3_file* file = nullptr;
    int isReserved = 0;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (file && file->pMethods)
        file->pMethods->xCheckReservedLock(file, &isReserved);
    return isReserved != 0;
}

Statement Database::prepare(const QString& sql, QString* rest)
{
    if (m_watch)
        m_watch();
    const QByteArray bytes = sql.toUtf8();
    sqlite3_stmt* compiled = nullptr;
    const char* tail = nullptr;
    const int status = sqlite3_prepare_v2(handle(), bytes.constData(), -1, &compiled, &tail);
    Statement statement(*this, compiled);
    check(status);
    if (rest)
        *rest = QString::fromUtf8(tail, bytes.constEnd() - tail);
    return statement;
}

void Database::run(const QString& sql)
{
    check(sqlite3_exec(handle(), sql.toUtf8().constData(), nullptr, nullptr, nullptr));
}

void Database::commit()
{
    m_isCommitting = true;
    const auto end = qScopeGuard([this] { m_isCommitting = false; });
    try {
        run("COMMIT");
    } catch (Failure& failure) {
        // Without the lock, the commit never began.
        if (failure.error.code == ErrorCode::Unavailable && primaryStatus(failure) != SQLITE_BUSY)
            failure.cause = Failure::Cause::LostCommit;
        throw;
    }
}

bool Database::rollBack() noexcept
{
    m_stop.reset();
    m_watch = nullptr;
    m_reword = nullptr;
    return !isInTransaction() || sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool Database::beginCall(const Deadline& deadline)
{
    m_deadline = deadline;
    int moved = 1;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved == 0 && modificationTime() == m_modified;
}

std::filesystem::file_time_type Database::modificationTime() const
{
    std::error_code missing;
    return std::filesystem::last_write_time(m_path.toStdString(), missing);
}

void Database::configure(int option, bool on)
{
    check(sqlite3_db_config(handle(), option, on ? 1 : 0, nullptr));
}

void Database::stop(Failure failure)
{
    if (!m_stop)
        m_stop = std::move(failure);
}

void Database::check(int status)
{
    if (m_stop)
        throw *std::exchange(m_stop, std::nullopt);
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        throw Failure{errorFor(status), status, causeOf(status, sqlite3_errmsg(handle()))};
}

Error Database::errorFor(int status) const
{
    const auto reason = [&] {
        const QString own = QString::fromUtf8(sqlite3_errmsg(handle()));
        return m_reword ? m_reword(status, own) : own;
    };
    const auto unavailable = [this](const QString& problem) {
        return Error{ErrorCode::Unavailable, QString("The database %1 %2").arg(m_path, problem)};
    };
    switch (m_deadline.stop.stop_requested() ? SQLITE_INTERRUPT : status & 0xff) {
    case SQLITE_INTERRUPT:
        return m_deadline.error();
    case SQLITE_TOOBIG:
        return {ErrorCode::LimitExceeded,
                QString("A value is past the limit of %1 MiB. Leave it out, or ask for its length().")
                    .arg(maxValueBytes / mebibyte)};
    case SQLITE_NOMEM:
        return {ErrorCode::LimitExceeded,
                QString("The statement needs more than the limit of %1 MiB of memory. Narrow it.")
                    .arg(maxHeapBytes / mebibyte)};
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
        return {ErrorCode::Invalid, QString("The database rejects the change: %1.").arg(reason())};
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
        return unavailable("is locked by another program. Try again when that program has ended its transaction.");
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return unavailable(QFileInfo::exists(m_path)
                               ? "cannot be opened. Check that it is a file, and its permissions and its folder's."
                               : "does not exist. Put the file back, or correct the source's url in belay.json.");
    case SQLITE_NOTADB:
        return unavailable("is not a SQLite database, or is encrypted. Check the source's url in belay.json.");
    case SQLITE_CORRUPT:
        return unavailable("is corrupt. Restore it from a backup, or rescue it with the sqlite3 command .recover.");
    case SQLITE_READONLY:
        return unavailable("is read-only. Give Belay permission to write to the file and its folder.");
    case SQLITE_FULL:
        return unavailable("cannot grow, because the disk is full. Free some space and try again.");
    case SQLITE_IOERR:
        return unavailable("cannot be read or written. Check its disk for faults and free space, and try again.");
    default:
        return {ErrorCode::Invalid, QString("SQLite says: %1.").arg(reason())};
    }
}

} // namespace belay::sqlite
