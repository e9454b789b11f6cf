#pragma once

#include "tests/sources/sqlite/fixture.h"
#include "tests/support/postgres/postgres_server.h"

namespace belay::test {

/// So that no time limit ends a test on a busy machine.
inline const Limits patientLimits{.queryTime = std::chrono::minutes(2), .lockTime = std::chrono::minutes(2)};

/// As a card's rows are after the store has kept them.
RowChanges afterStorage(const RowChanges& changes);

/// Makes every test of a class run once on each database. Call it from `initTestCase_data`.
void addBackendRows();

/// A new database, by default of the kind that the test is now running on, a Source on it, and another program's
/// connection to it.
class Backend
{
public:
    /// In `schema`, AUTO stands for the type of a key that the database generates.
    Backend(const PostgresServer& server, QString schema, const QStringList& hide = {},
            const Limits& limits = patientLimits, bool onPostgres = isPostgres());

    [[nodiscard]] static bool isPostgres();
    /// Such as `trigger("AFTER DELETE ON t", "INSERT INTO log VALUES (OLD.k)")`.
    [[nodiscard]] static QString trigger(const QString& event, const QString& steps, bool onPostgres = isPostgres());

    void run(const QString& sql) { m_postgres ? m_postgres->run(sql) : m_sqlite->run(sql); }
    Json rows(const QString& sql) { return m_postgres ? m_postgres->rows(sql) : m_sqlite->rows(sql); }

    [[nodiscard]] Result<Preview> preview(const QString& sql) const { return source->preview(Fixture::edit({sql})); }
    /// Previews and executes the plan, and returns the plan that undoes it.
    Plan carryOut(const Plan& plan);

    SourceConfig config;
    std::shared_ptr<Source> source;

private:
    QTemporaryDir m_folder;
    std::optional<Database> m_sqlite;
    std::optional<PostgresClient> m_postgres;
    int m_actions = 0;
};

} // namespace belay::test
