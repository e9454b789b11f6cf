#pragma once

#include "app/engine/store/postgres/postgres_database.h"
#include "app/engine/store/sql/sql_store.h"

namespace belay {

/// Runs first in each transaction that writes, and fails it unless this server may still write.
using Fence = std::function<void(store::Database&)>;

constexpr Milliseconds storePatience = std::chrono::seconds(15);

/// The store that is a set of tables in a PostgreSQL database. It takes no lock: the fence keeps other writers out.
/// PostgresDatabase says what its errors mean. After a commit of unknown outcome it refuses every write, since what the
/// engine holds in memory may then be behind.
class PostgresStore final : public SqlStore
{
public:
    /// Once `stop` is requested, neither the store nor any of its readers waits for the server.
    static Result<std::unique_ptr<Store>> open(const QString& folder, const QString& url, Fence fence = {},
                                               Milliseconds patience = storePatience, const std::stop_token& stop = {});
    /// Makes the store or brings it to the current format. Any number of servers may do so at once.
    static Result<> makeReady(store::PostgresDatabase& database);
    static std::unique_ptr<History> historyAt(const QString& url, const std::stop_token& stop = {});

    PostgresStore(const QString& folder, const QString& url, Fence fence, Milliseconds patience,
                  const std::stop_token& stop);

    [[nodiscard]] std::unique_ptr<History> openHistory() const override { return historyAt(m_url, m_stop); }
    void noteChecked(const StoreChecked& checked) override;
    Result<> write(const Commit& commit) override;

private:
    void beginWriting() override;
    Result<store::ChainHead> chainHead() override;
    Result<> prepare();

    QString m_url;
    Fence m_fence;
    std::stop_token m_stop;
    std::optional<store::ChainHead> m_head; ///< Saves each commit a round trip.
    std::optional<Error> m_doubt;
};

} // namespace belay
