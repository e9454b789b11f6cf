#pragma once

#include "app/engine/store/store.h"

namespace belay::test {

/// A store that keeps what an engine reads back, and the messages and events. It answers no queries. A record passes
/// through its stored bytes on the way out, so a field that is not stored is lost, as it would be on a disk.
class MemoryStore final : public Store
{
public:
    [[nodiscard]] std::unique_ptr<History> openHistory() const override { return nullptr; }
    [[nodiscard]] const Lineage& lineage() const override { return m_lineage; }
    Result<qint64> lastNumber() override { return m_lastNumber; }
    Result<std::optional<StoredReply>> replyTo(const QString& commandKey) override;
    void noteChecked(const StoreChecked& /*checked*/) override { }
    Result<bool> sweep() override { return false; }
    Result<bool> dropRowsAhead(const std::set<ActionId>& /*awaited*/) override { return false; }
    Result<FullReceipts> fullReceipts() override { return FullReceipts(); }
    Result<> noteEmptied(const QString& /*source*/, const std::vector<ActionId>& /*ids*/) override { return Done{}; }
    Result<> write(const Commit& commit) override;

    State records;
    std::map<qint64, Message> messages;
    std::vector<Event> events;
    int failuresToCome = 0; ///< So many of the next commits fail.
    int failures = 0;

private:
    Result<State> liveRecords() override;
    Result<store::ChainHead> chainHead() override;
    Result<std::optional<Session>> findSession(const SessionId& id) override;
    Result<std::optional<ActionRecord>> findAction(const ActionId& id) override;
    Result<std::optional<Dashboard>> findDashboard(const DashboardId& id) override;
    Result<std::vector<ActionRecord>> latestRuns(const Likeness& likeness) override;
    Result<std::vector<ActionId>> undosOf(const ActionId& /*id*/) override { return std::vector<ActionId>(); }
    Result<Agent> agent(const AgentId& id) override;
    Result<Message> queuedMessage(qint64 seq) override;

    Lineage m_lineage{.isNew = true, .tags = {"tag"}};
    qint64 m_lastNumber = 0;
    std::map<QString, StoredReply> m_replies;
};

} // namespace belay::test
