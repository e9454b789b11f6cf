#pragma once

#include "app/sources/relational/deadline.h"
#include "app/sources/relational/difference.h"
#include "app/sources/relational/steps.h"

#include <filesystem>
#include <memory>
#include <optional>

#define SQLITE_ENABLE_PREUPDATE_HOOK
#include <sqlite3.h>

namespace belay::sqlite {

using namespace relational;

/// A failure's status is SQLite's extended result code.
inline int primaryStatus(const Failure& failure)
{
    return failure.status & 0xff;
}

/// Quotes a name in the one way that SQLite never takes for a string.
QString quoted(QString name);

/// A name as SQLite compares it, which ignores the case of ASCII letters only.
QString folded(QString name);

/// The longest text or blob that a statement may read or build.
constexpr int maxValueBytes = 32 * mebibyte;

class Database;

class Statement
{
public:
    Statement(Database& database, sqlite3_stmt* handle) : m_database(&database), m_handle(handle, sqlite3_finalize) { }

    [[nodiscard]] sqlite3_stmt* handle() const { return m_handle.get(); }

    /// Starts again with these cells as its parameters, in order.
    Statement& with(const Json& cells);
    /// Binds each `:name` parameter to the cell of that name.
    void bindNames(const Json& values);

    /// False after the last row.
    bool step();

    [[nodiscard]] int columnCount() const { return sqlite3_column_count(handle()); }
    [[nodiscard]] qint64 integer(int column) const { return sqlite3_column_int64(handle(), column); }
    [[nodiscard]] QString text(int column) const;
    /// About how many bytes the row takes as cells.
    [[nodiscard]] qsizetype rowBytes() const;
    [[nodiscard]] Json row() const;

private:
    void bind(int index, const Json& cell);

    Database* m_database;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_handle;
};

Json cellOf(sqlite3_value* value);
qsizetype bytesOf(sqlite3_value* value);

/// A connection that serves one call at a time. Closing it rolls back whatever was not committed.
class Database
{
public:
    enum class Mode { ReadOnly, ReadWrite };

    /// Never creates the file.
    Database(const QString& path, Mode mode, const Deadline& deadline);
    Q_DISABLE_COPY_MOVE(Database)
    ~Database() = default;

    [[nodiscard]] sqlite3* handle() const { return m_handle.get(); }

    /// Compiles the first statement of `sql`, and leaves what follows it in `rest`.
    Statement prepare(const QString& sql, QString* rest = nullptr);
    void run(const QString& sql);
    void commit();
    /// Rolls back what was not committed. After false, the connection is only fit to be closed.
    bool endCall() noexcept;
    /// Readies it for another call, unless its file has since been deleted, replaced or written over.
    bool beginCall(const Deadline& deadline);

    /// Switches one of SQLite's SQLITE_DBCONFIG options.
    void configure(int option, bool on);

    /// For callbacks, which cannot throw through SQLite: the statement in hand soon ends with this failure.
    void stop(Failure failure);
    [[nodiscard]] bool isStopped() const { return m_stop.has_value(); }

    /// Throws if the connection was stopped or `status` is an error.
    void check(int status);

private:
    /// Of all that a call may change.
    void restoreDefaults();
    [[nodiscard]] Error errorFor(int status) const;
    [[nodiscard]] std::filesystem::file_time_type modificationTime() const;

    QString m_path;
    std::filesystem::file_time_type m_modified;
    Deadline m_deadline;
    std::optional<Failure> m_stop;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle{nullptr, sqlite3_close_v2};
};

} // namespace belay::sqlite
