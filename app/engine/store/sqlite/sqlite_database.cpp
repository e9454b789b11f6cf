#include "app/engine/store/sqlite/sqlite_database.h"

#include "app/engine/store/sqlite/scrubbing.h"

#include <sqlite3.h>

namespace belay::store {
namespace {

Failure lastFailure(sqlite3* handle)
{
    return {sqlite3_errcode(handle), QString::fromUtf8(sqlite3_errmsg(handle))};
}

class SqliteRun final : public Statement::Run
{
public:
    explicit SqliteRun(sqlite3_stmt* statement) : m_statement(statement) { }
    Q_DISABLE_COPY_MOVE(SqliteRun)

    ~SqliteRun() override
    {
        sqlite3_reset(m_statement);
        sqlite3_clear_bindings(m_statement);
    }

    void bind(qint64 value) override { check(sqlite3_bind_int64(m_statement, ++m_bound, value)); }

    void bind(const QByteArray& text) override
    {
        check(
            sqlite3_bind_text64(m_statement, ++m_bound, text.constData(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
    }

    bool next() override
    {
        const int code = sqlite3_step(m_statement);
        if (code != SQLITE_ROW && code != SQLITE_DONE)
            throw lastFailure(sqlite3_db_handle(m_statement));
        return code == SQLITE_ROW;
    }

    [[nodiscard]] qint64 integer(int column) const override { return sqlite3_column_int64(m_statement, column); }

    [[nodiscard]] QByteArrayView bytes(int column) const override
    {
        const unsigned char* start = sqlite3_column_text(m_statement, column);
        return {start, sqlite3_column_bytes(m_statement, column)};
    }

    void perform(const std::optional<Failure>& withoutRows) override
    {
        if (!next() && withoutRows)
            throw Failure(*withoutRows);
    }

private:
    void check(int code) const
    {
        if (code != SQLITE_OK)
            throw lastFailure(sqlite3_db_handle(m_statement));
    }

    sqlite3_stmt* m_statement;
    int m_bound = 0;
};

} // namespace

SqliteDatabase::SqliteDatabase(QString path, Access access, Milliseconds busyLimit)
    : m_path(std::move(path)), m_access(access), m_busyLimit(busyLimit)
{ }

SqliteDatabase::~SqliteDatabase()
{
    for (const auto& [sql, statement] : m_statements)
        sqlite3_finalize(statement);
    sqlite3_close(m_handle);
}

Statement SqliteDatabase::prepare(const std::string& sql)
{
    sqlite3_stmt*& statement = m_statements[sql];
    if (!statement
        && sqlite3_prepare_v3(handle(), sql.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK)
        throw lastFailure(m_handle);
    return Statement(std::make_unique<SqliteRun>(statement));
}

void SqliteDatabase::runScript(const std::string& sql)
{
    if (sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw lastFailure(m_handle);
}

bool SqliteDatabase::hasTable(const QString& name)
{
    return integer("SELECT count(*) FROM sqlite_schema WHERE name = ?", name) > 0;
}

bool SqliteDatabase::emptyLog()
{
    constexpr int momentMs = 10;
    sqlite3_busy_timeout(handle(), momentMs);
    const int code = sqlite3_wal_checkpoint_v2(m_handle, "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    sqlite3_busy_timeout(m_handle, static_cast<int>(m_busyLimit.count()));
    if (code != SQLITE_OK && code != SQLITE_BUSY)
        throw lastFailure(m_handle);
    return code == SQLITE_OK;
}

sqlite3* SqliteDatabase::handle()
{
    if (m_handle)
        return m_handle;
    const int flags = m_access == Access::Write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(m_path.toUtf8().constData(), &m_handle, flags | SQLITE_OPEN_NOMUTEX, scrubbingVfs())
        != SQLITE_OK) {
        const Failure failure = lastFailure(m_handle);
        sqlite3_close(std::exchange(m_handle, nullptr));
        throw Failure(failure);
    }
    sqlite3_busy_timeout(m_handle, static_cast<int>(m_busyLimit.count()));
    // Each commit empties a reader's cache anyway. This only fails for a file whose first read will say why.
    if (m_access == Access::Read)
        sqlite3_exec(m_handle, "PRAGMA cache_size = -256", nullptr, nullptr, nullptr);
    return m_handle;
}

void SqliteDatabase::rollBack() noexcept
{
    if (m_handle && sqlite3_get_autocommit(m_handle) == 0)
        sqlite3_exec(m_handle, "ROLLBACK", nullptr, nullptr, nullptr);
}

Error SqliteDatabase::explain(const Failure& failure) const
{
    const auto saying = [&](const QString& what, const QString& advice) {
        return Error{ErrorCode::Storage,
                     QString("Belay's store %1 %2 (%3). %4").arg(m_path, what, failure.detail, advice)};
    };
    switch (failure.code) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return saying("cannot be written",
                      "The disk is full or failing: free some space and try again. What was already saved is safe.");
    case 0:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return saying("is damaged", "Restore it from a backup, or move it away to start with an empty history.");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return saying("cannot be opened for writing",
                      "Check the permissions of its folder, and that the disk has room.");
    case SQLITE_BUSY:
        return {ErrorCode::Conflict,
                QString("Another program has locked %1. Close that program and try again.").arg(m_path)};
    default:
        return saying("failed", "Try again, and restore it from a backup if this persists.");
    }
}

} // namespace belay::store
