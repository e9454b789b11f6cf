#pragma once

#include "app/engine/store/history.h"
#include "app/engine/store/sql/database.h"

namespace belay {

class SqlHistory final : public History
{
public:
    explicit SqlHistory(std::unique_ptr<store::Database> database) : m_database(std::move(database)) { }

    Result<Session> session(const SessionId& id) override;
    Result<ActionRecord> action(const ActionId& id) override;
    Result<Agent> agent(const AgentId& id) override;
    Result<std::optional<ActionStatus>> statusOf(const ActionId& id) override;
    Result<Page<Action>> page(const ListActions& query, const QString& client) override;
    Result<Page<Session>> page(const ListSessions& query) override;
    Result<Page<RowChange>> page(const ListChanges& query) override;
    Result<Page<Overlap>> page(const ListOverlaps& query) override;
    Result<Page<Message>> page(const ListMessages& query) override;
    Result<Page<Event>> page(const ListEvents& query) override;
    Result<Page<RowWrite>> page(const ListWrites& query) override;
    Result<Page<AccessToken>> page(const ListTokens& query) override;
    Result<Page<Memory>> page(const ListMemories& query) override;
    Result<Page<Dashboard>> page(const ListDashboards& query) override;
    Result<Dashboard> page(const GetDashboard& query) override;
    Result<Analytics> page(const GetAnalytics& query) override;
    Result<TextPage> page(const ReadMessage& query) override;
    Result<Statistics> page(const GetStatistics& query) override;
    Result<Page<SessionTally>> page(const ListTallies& query) override;
    Result<std::vector<Message>> transcript(const Agent& agent, bool withShared, qint64 after) override;
    Result<RetentionDue> nextDue(RetentionRound& round) override;

private:
    Result<Message> startOfResult(const SessionId& session, const QString& call) override;
    Result<> eachMessageBefore(qint64 seq, const std::function<bool(const Message&, qsizetype)>& take) override;
    Result<> readAudit(const std::function<void(store::AuditReader&)>& read) override;

    std::unique_ptr<store::Database> m_database;
};

} // namespace belay
