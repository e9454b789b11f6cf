#pragma once

#include "app/engine/rules/records.h"
#include "app/engine/store/database.h"
#include "models/protocol/queries.h"

namespace belay {

/// Reads a store, in pages found by key. Each reader has its own, beside the one writer.
class History
{
public:
    explicit History(const QString& path);

    Result<Session> session(const SessionId& id);
    Result<ActionRecord> action(const ActionId& id);
    Result<Agent> agent(const AgentId& id);
    Result<QString> wholeText(qint64 seq);
    /// The result of a guest's call, whole and with its provider data.
    Result<Message> resultOf(const SessionId& session, const QString& call);

    Result<Page<Session>> page(const ListSessions& query);
    /// With a `client`, only what that client proposed.
    Result<Page<Action>> page(const ListActions& query, const QString& client = {});
    Result<Page<RowChange>> page(const ListChanges& query);
    Result<Page<TableTally>> page(const TallyChanges& query);
    Result<Page<Overlap>> page(const ListOverlaps& query);
    Result<Page<Message>> page(const ListMessages& query);
    Result<Page<Event>> page(const ListEvents& query);
    Result<Page<RowWrite>> page(const ListWrites& query);
    Result<Page<SearchHit>> page(const SearchMessages& query);
    Result<Page<AccessToken>> page(const ListTokens& query);
    Result<Page<Memory>> page(const ListMemories& query);
    Result<Page<Dashboard>> page(const ListDashboards& query);
    Result<Dashboard> page(const GetDashboard& query);
    Result<Analytics> page(const GetAnalytics& query);
    Result<TextPage> page(const ReadMessage& query);
    Result<Statistics> page(const GetStatistics& query);
    Result<Page<SessionTally>> page(const ListTallies& query);

    /// Nothing if the store does not know the action.
    Result<std::optional<ActionStatus>> statusOf(const ActionId& id);

    Result<AuditReport> verify(const QString& notedHead);

    /// An agent's messages past the `seq` of `after`, in the order they were stored, with their provider data. Each is
    /// whole, except that a very long tool result is cut to more than any model is shown.
    Result<std::vector<Message>> transcript(const Agent& agent, bool withShared, qint64 after);

private:
    store::Database m_database;
};

} // namespace belay
