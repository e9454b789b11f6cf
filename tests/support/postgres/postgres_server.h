#pragma once

#include "models/base/json.h"

#include <QProcess>
#include <QTemporaryDir>

struct pg_conn;

namespace belay::test {

/// A connection of the test's own, which stands in for any other program that uses the database.
class PostgresClient
{
public:
    explicit PostgresClient(const QString& url);
    ~PostgresClient();
    Q_DISABLE_COPY_MOVE(PostgresClient)

    /// Runs any number of statements. If one fails, the result is its error.
    [[nodiscard]] Result<Json> attempt(const QString& sql);
    void run(const QString& sql) { rows(sql); }
    /// The last statement's rows. Integers are numbers, and every other value is its text.
    Json rows(const QString& sql);
    Json value(const QString& sql) { return rows(sql).at(0).at(0); }

private:
    pg_conn* m_handle;
};

/// A new cluster from the programs in BELAY_TEST_POSTGRESQL_BIN, or else the distribution's, which listens only on a
/// socket in its own folder and ends with this process. Its roles: `owner` makes the tables; `belay` gets SELECT,
/// INSERT, UPDATE and DELETE on them; `reader` gets nothing; `guarded` is like `belay` but needs `password`; `postgres`
/// is the superuser.
class PostgresServer
{
public:
    static constexpr auto password = "s3cret/h@nd";

    PostgresServer();
    ~PostgresServer();
    Q_DISABLE_COPY_MOVE(PostgresServer)

    [[nodiscard]] QString socketFolder() const { return m_folder.path(); }
    /// `user` may be followed by a colon and a password.
    [[nodiscard]] QString url(const QString& user, const QString& socketFolder = {}) const;

    /// Drops all that the owner has made, and runs `schema` as the owner.
    void reset(const QString& schema) const;
    /// Drops all that `keeper` has made, and gives its URL. It may make a schema, and no role is a member of it.
    [[nodiscard]] QString newStore(const QString& socketFolder = {}) const;

private:
    QTemporaryDir m_folder{"/tmp/belay-pg-XXXXXX"}; ///< A socket's path must be short.
    QProcess m_server;
};

/// PgBouncer in transaction mode, in front of a server, on a socket in a folder of its own.
class Pooler
{
public:
    Pooler(const PostgresServer& server, int connections);
    ~Pooler();
    Q_DISABLE_COPY_MOVE(Pooler)

    [[nodiscard]] QString socketFolder() const { return m_folder.path(); }

private:
    QTemporaryDir m_folder{"/tmp/belay-pool-XXXXXX"};
    QProcess m_process;
};

/// The value of "store" for a test's new workspace: null, or with BELAY_TEST_STORE=postgresql the URL of a new
/// database.
Json storeForTest();

/// Such as `trigger("AFTER DELETE ON t", "INSERT INTO log VALUES (OLD.k)")`.
QString trigger(const QString& event, const QString& steps, const QString& variables = {});

/// The script of the Northwind sample. Empty if it is not there; QSKIP with `northwindMissing`.
QString postgresNorthwind();

} // namespace belay::test
