#pragma once

#include "app/sources/relational/deadline.h"
#include "app/sources/sqlite/environment.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

namespace belay::sqlite {

using namespace relational;

/// A failure's status is SQLite's extended result code.
inline int primaryStatus(const Failure& failure)
{
    return failure.status & 0xff;
}

/// Quotes a name in the one way that SQLite never takes for a string.
QString quoted(QString name);

/// The longest text or blob that a statement may read or build.
constexpr int maxValueBytes = 32 * mebibyte;

constexpr auto foreignKeyFailed = "FOREIGN KEY constraint failed";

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

    [[nodiscard]] Environment& environment() { return m_environment; }

    /// Starts a transaction that takes its snapshot, or the write lock, at once.
    void begin(Mode mode);
    [[nodiscard]] bool isInTransaction() const { return sqlite3_get_autocommit(handle()) == 0; }
    /// Nothing else can commit, so no statement of a preview can, whatever became of its transaction.
    void commit();
    /// After false, the connection is only fit to be closed.
    bool rollBack() noexcept;

    /// Compiles the first statement of `sql`, and leaves what follows it in `rest`.
    Statement prepare(const QString& sql, QString* rest = nullptr);
    void run(const QString& sql);
    /// Readies it for another call, unless its file has since been deleted, replaced or written over.
    bool beginCall(const Deadline& deadline);

    /// Switches one of SQLite's SQLITE_DBCONFIG options.
    void configure(int option, bool on);

    /// Gives tables other definitions, by their names, for this transaction alone. It can then no longer commit.
    void redefine(const std::map<QString, QString>& tables);
    /// Whether SQLite has had to leave out a part of the schema that it cannot parse.
    [[nodiscard]] bool skipsUnparsed() const { return m_skipsUnparsed; }
    /// Whether another connection has begun to write, and so will have to wait for readers. Never so in WAL mode.
    [[nodiscard]] bool hasWriter() const;

    /// Until the transaction ends, `watch` is called often while SQL runs, and may end it by failing.
    void watchWith(std::function<void()> watch) { m_watch = std::move(watch); }
    /// Until the transaction ends, SQLite's reasons against a statement pass through `reword`.
    void rewordWith(std::function<QString(int status, const QString& reason)> reword) { m_reword = std::move(reword); }

    /// For callbacks, which cannot throw through SQLite: the statement in hand soon ends with this failure.
    void stop(Failure failure);
    [[nodiscard]] bool isStopped() const { return m_stop.has_value(); }

    /// Throws if the connection was stopped or `status` is an error.
    void check(int status);

private:
    void setCallbacks();
    /// For SQL that makes SQLite parse the schema.
    void runParsingSchema(const QString& sql);
    void forgetSchema();
    [[nodiscard]] Error errorFor(int status) const;
    [[nodiscard]] std::filesystem::file_time_type modificationTime() const;

    QString m_path;
    std::filesystem::file_time_type m_modified;
    Deadline m_deadline;
    std::optional<Failure> m_stop;
    std::function<void()> m_watch;
    std::function<QString(int, const QString&)> m_reword;
    bool m_isSetUpToWrite = false;
    bool m_isCommitting = false;
    bool m_isRedefined = false;
    bool m_skipsUnparsed = false;
    Environment m_environment;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle{nullptr, sqlite3_close_v2};
};

} // namespace belay::sqlite
