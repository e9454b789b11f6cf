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
    Result<bool> sweep() override;
    Result<bool> dropRowsAhead(const std::set<ActionId>& awaited) override;
    Result<FullReceipts> fullReceipts() override;
    Result<> noteEmptied(const QString& source, const std::vector<ActionId>& receipts) override;

protected:
    SqlStore(QString folder, std::unique_ptr<store::Database> database);

    /// Begins each transaction that writes.
    virtual void beginWriting() { m_database->begin(store::Database::Access::Write); }
    /// The part of a sweep that follows the deletions, of which some may have to leave no trace. It says whether there
    /// is more to do, and throws a Failure.
    virtual bool tidyFiles(bool /*leavingNoTrace*/) { return false; }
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
    Result<std::vector<ActionId>> undosOf(const ActionId& id) override;
    Result<Agent> agent(const AgentId& id) override;
    Result<Message> queuedMessage(qint64 seq) override;

    std::vector<AccessToken> tokensEndedBy(const State& records);
    void writeRecords(const State& records);
    void writeRows(const Commit& commit);
    void writeMessages(const Commit& commit);
    void writeDashboards(const Change& change);
    void writeMemories(const Change& change);
    void writeEvents(const std::vector<Event>& events);
};

} // namespace belay
