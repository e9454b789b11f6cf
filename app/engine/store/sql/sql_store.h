#pragma once

#include "app/engine/store/sql/database.h"
#include "app/engine/store/store.h"

namespace belay {

/// What the stores on SQLite and on PostgreSQL share: their tables, and all SQL that reads and writes those.
class SqlStore : public Store
{
public:
    [[nodiscard]] const Lineage& lineage() const override { return m_lineage; }
    Result<qint64> lastNumber() override;
    Result<std::optional<StoredReply>> replyTo(const QString& commandKey) override;
    Result<> write(const Commit& commit) override;

protected:
    SqlStore(QString folder, std::unique_ptr<store::Database> database);

    /// Begins each transaction that writes.
    virtual void beginWriting() { m_database->begin(store::Database::Access::Write); }
    Result<store::ChainHead> chainHead() override;

    QString m_folder; ///< The workspace's state folder.
    std::unique_ptr<store::Database> m_database;
    Lineage m_lineage;

private:
    Result<State> liveRecords() override;
    Result<std::optional<Session>> findSession(const SessionId& id) override;
    Result<std::optional<ActionRecord>> findAction(const ActionId& id) override;
    Result<std::optional<Dashboard>> findDashboard(const DashboardId& id) override;
    Result<std::vector<ActionRecord>> latestRuns(const Likeness& likeness) override;
    Result<Agent> agent(const AgentId& id) override;
    Result<Message> queuedMessage(qint64 seq) override;

    std::vector<AccessToken> tokensEndedBy(const State& records);
    void erase(const SessionId& id);
    void writeRecords(const State& records);
    void writeRows(const Commit& commit);
    void writeMessages(const Commit& commit);
    void writeDashboards(const Change& change);
    void writeMemories(const Change& change);
    void writeEvents(const std::vector<Event>& events);
};

} // namespace belay
