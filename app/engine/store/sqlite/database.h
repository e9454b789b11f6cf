#pragma once

#include "app/engine/store/stored.h"

#include <memory>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace belay::store {

/// One run of a prepared statement. Values are bound in the order of its `?`s.
class Statement
{
public:
    explicit Statement(sqlite3_stmt* statement) : m_statement(statement) { }
    ~Statement();
    Q_DISABLE_COPY_MOVE(Statement)

    void bind(qint64 value);
    void bind(const QByteArray& text);
    void bind(const QString& text) { bind(text.toUtf8()); }
    void bindAll(const auto&... values) { (bind(values), ...); }

    /// Moves to the next row; false after the last.
    bool next();
    [[nodiscard]] qint64 integer(int column) const;
    [[nodiscard]] QByteArrayView bytes(int column) const;
    [[nodiscard]] QString text(int column) const { return exactText(bytes(column)); }
    [[nodiscard]] Json json(int column) const { return readJson(bytes(column)); }

    template<class T>
    [[nodiscard]] T record(int column) const
    {
        return readRecord<T>(bytes(column));
    }

private:
    sqlite3_stmt* m_statement;
    int m_bound = 0;
};

/// A connection to one of Belay's own files. One thread at a time may use it.
class Database
{
public:
    enum class Mode { Write, Read };

    /// The file is opened on first use.
    Database(QString path, Mode mode, Milliseconds busyLimit = std::chrono::seconds(5));
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    [[nodiscard]] const QString& path() const { return m_path; }

    /// Statements are kept, so `sql` must not hold values.
    Statement prepare(const std::string& sql);
    void runScript(const char* sql);

    void run(const std::string& sql, const auto&... values)
    {
        Statement statement = prepare(sql);
        statement.bindAll(values...);
        statement.next();
    }

    /// The record that is the first value of the first row, if there is a row.
    template<class T>
    std::optional<T> find(const std::string& sql, const auto& key)
    {
        Statement row = prepare(sql);
        row.bind(key);
        return row.next() ? std::optional<T>(row.record<T>(0)) : std::nullopt;
    }

    /// The first value of the first row, or 0.
    qint64 integer(const std::string& sql);

    /// Calls `work`. If it fails, any transaction that it began is rolled back.
    template<class T = Done, class Work>
    Result<T> attempt(const Work& work)
    {
        try {
            return work();
        } catch (const Failure& failure) {
            rollBack();
            return explain(failure);
        } catch (...) {
            rollBack();
            throw;
        }
    }

private:
    sqlite3* handle();
    void rollBack();
    [[nodiscard]] Error explain(const Failure& failure) const;

    QString m_path;
    Mode m_mode;
    Milliseconds m_busyLimit;
    sqlite3* m_handle = nullptr;
    std::unordered_map<std::string, sqlite3_stmt*> m_statements;
};

} // namespace belay::store
