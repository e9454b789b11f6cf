#pragma once

#include "app/engine/store/sqlite/lineage.h"
#include "app/engine/store/store.h"

namespace belay {

/// The store that is a SQLite file in a workspace's state folder.
class SqliteStore final : public Store
{
public:
    /// Takes the workspace's lock, which ends with the store or its process, and makes or migrates the store.
    /// Fails with `Conflict` when the lock is held.
    static Result<std::unique_ptr<Store>> open(const QString& folder);

    explicit SqliteStore(const QString& folder);

    /// The first part of `open` alone.
    Result<> lock();
    [[nodiscard]] const QString& path() const { return m_database.path(); }

    [[nodiscard]] std::unique_ptr<History> openHistory() const override;
    [[nodiscard]] const Lineage& lineage() const override { return m_lineage; }
    Result<qint64> lastNumber() override;
    Result<std::optional<StoredReply>> replyTo(const QString& commandKey) override;
    void noteChecked(const StoreChecked& checked) override;
    Result<> sweep() override;
    Result<> write(const Commit& commit) override;

private:
    Result<State> liveRecords() override;
    Result<store::ChainHead> chainHead() override;
    Result<std::optional<Session>> findSession(const SessionId& id) override;
    Result<std::optional<ActionRecord>> findAction(const ActionId& id) override;
    Result<std::optional<Dashboard>> findDashboard(const DashboardId& id) override;
    Result<std::vector<ActionRecord>> latestRuns(const Likeness& likeness) override;
    Result<Agent> agent(const AgentId& id) override;
    Result<Message> queuedMessage(qint64 seq) override;

    Result<> prepare();
    std::vector<AccessToken> tokensEndedBy(const State& records);
    void erase(const SessionId& id);
    void writeRecords(const State& records);
    void writeRows(const Commit& commit);
    void writeMessages(const Commit& commit);
    void writeDashboards(const Change& change);
    void writeMemories(const Change& change);
    void writeEvents(const std::vector<Event>& events);

    QString m_folder;
    store::Database m_lock;
    store::Seal m_seal; ///< Here, so that it is renewed after the store is closed and before the lock is free.
    store::Database m_database;
    Lineage m_lineage;
};

} // namespace belay
