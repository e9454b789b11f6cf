#include "app/engine/store/sqlite/database.h"

#include <sqlite3.h>

namespace belay::store {
namespace {

Failure lastFailure(sqlite3* handle)
{
    return {sqlite3_errcode(handle), QString::fromUtf8(sqlite3_errmsg(handle))};
}

} // namespace

Statement::~Statement()
{
    sqlite3_reset(m_statement);
    sqlite3_clear_bindings(m_statement);
}

void Statement::bind(qint64 value)
{
    if (sqlite3_bind_int64(m_statement, ++m_bound, value) != SQLITE_OK)
        throw lastFailure(sqlite3_db_handle(m_statement));
}

void Statement::bind(const QByteArray& text)
{
    if (sqlite3_bind_text64(m_statement, ++m_bound, text.constData(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8)
        != SQLITE_OK)
        throw lastFailure(sqlite3_db_handle(m_statement));
}

bool Statement::next()
{
    const int code = sqlite3_step(m_statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        throw lastFailure(sqlite3_db_handle(m_statement));
    return code == SQLITE_ROW;
}

qint64 Statement::integer(int column) const
{
    return sqlite3_column_int64(m_statement, column);
}

QByteArrayView Statement::bytes(int column) const
{
    const unsigned char* start = sqlite3_column_text(m_statement, column);
    return {start, sqlite3_column_bytes(m_statement, column)};
}

Database::Database(QString path, Mode mode, Milliseconds busyLimit)
    : m_path(std::move(path)), m_mode(mode), m_busyLimit(busyLimit)
{ }

Database::~Database()
{
    for (const auto& [sql, statement] : m_statements)
        sqlite3_finalize(statement);
    sqlite3_close(m_handle);
}

Statement Database::prepare(const std::string& sql)
{
    sqlite3_stmt*& statement = m_statements[sql];
    if (!statement
        && sqlite3_prepare_v3(handle(), sql.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK)
        throw lastFailure(m_handle);
    return Statement(statement);
}

void Database::runScript(const char* sql)
{
    if (sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr) != SQLITE_OK)
        throw lastFailure(m_handle);
}

qint64 Database::integer(const std::string& sql)
{
    Statement statement = prepare(sql);
    return statement.next() ? statement.integer(0) : 0;
}

sqlite3* Database::handle()
{
    if (m_handle)
        return m_handle;
    const int access = m_mode == Mode::Write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(m_path.toUtf8().constData(), &m_handle, access | SQLITE_OPEN_NOMUTEX, nullptr) != SQLITE_OK) {
        const Failure failure = lastFailure(m_handle);
        sqlite3_close(std::exchange(m_handle, nullptr));
        throw Failure(failure);
    }
    sqlite3_busy_timeout(m_handle, static_cast<int>(m_busyLimit.count()));
    return m_handle;
}

void Database::rollBack()
{
    if (m_handle && sqlite3_get_autocommit(m_handle) == 0)
        sqlite3_exec(m_handle, "ROLLBACK", nullptr, nullptr, nullptr);
}

Error Database::explain(const Failure& failure) const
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
