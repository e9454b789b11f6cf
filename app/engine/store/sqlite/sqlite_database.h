#pragma once

#include "app/engine/store/sql/database.h"

#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace belay::store {

/// One of Belay's own files.
class SqliteDatabase final : public Database
{
public:
    SqliteDatabase(QString path, Access access, Milliseconds busyLimit = std::chrono::seconds(5));
    ~SqliteDatabase() override;

    [[nodiscard]] const QString& path() const { return m_path; }

    Statement prepare(const std::string& sql) override;
    void runScript(const std::string& sql) override;
    void begin(Access access) override { run(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN"); }
    void commit() override { run("COMMIT"); }
    bool hasTable(const QString& name) override;

    /// Copies the log into the file and empties it, unless a reader keeps that up for more than a moment.
    bool emptyLog();
    sqlite3* handle();

private:
    void rollBack() noexcept override;
    [[nodiscard]] Error explain(const Failure& failure) const override;

    QString m_path;
    Access m_access;
    Milliseconds m_busyLimit;
    sqlite3* m_handle = nullptr;
    std::unordered_map<std::string, sqlite3_stmt*> m_statements;
};

} // namespace belay::store
