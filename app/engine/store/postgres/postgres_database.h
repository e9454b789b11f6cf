#pragma once

#include "app/engine/store/postgres/link.h"
#include "app/engine/store/sql/database.h"

#include <unordered_map>

namespace belay::store {

/// The PostgreSQL database that holds a store, or is to. It connects again after a loss.
///
/// An error with the code `Unavailable` means that the server cannot be reached, and that no transaction was committed.
/// One with `Disconnected` means that the outcome of `commit` is unknown.
class PostgresDatabase final : public Database
{
public:
    /// No call waits longer than `patience` for a sign of life, nor at all once `stop` is requested.
    PostgresDatabase(const QString& url, Milliseconds patience, std::stop_token stop = {});

    void setPatience(Milliseconds patience) { m_link.setPatience(patience); }
    /// The one that holds the store's tables, or is to, as SQL.
    const QString& schema();

    Statement prepare(const std::string& sql) override;
    Statement stream(const std::string& sql) override;
    void runScript(const std::string& sql) override;
    /// The same, with nothing put in other words.
    void runVerbatim(const QByteArray& sql);
    void begin(Access access) override;
    void commit() override;

private:
    class Query;
    class Cursor;

    void connect();
    QByteArray translated(const std::string& sql);
    void hold(Request request);
    Link::Reply flush();
    void rollBack() noexcept override;
    [[nodiscard]] Error explain(const Failure& failure) const override;

    Link m_link;
    QString m_schema;
    std::unordered_map<std::string, QByteArray> m_translations;
    bool m_isInTransaction = false;
    qint64 m_transactions = 0;
    qint64 m_cursors = 0;
    std::vector<Request> m_held; ///< They go out with the next read, or with the commit.
    qsizetype m_heldBytes = 0;
};

} // namespace belay::store
