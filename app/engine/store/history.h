#pragma once

#include "app/engine/rules/inputs.h"
#include "app/engine/store/audit_reader.h"

namespace belay {

/// One pass through a store, for what has outlived its retention.
struct RetentionRound
{
    Retention retention;
    Timestamp now;
    // The numbers after which it goes on:
    qint64 lastSession = 0;
    qint64 lastAction = 0;
};

/// Reads a store, in pages found by key. Each reader has its own, beside the one writer. A store implements the virtual
/// functions; the others are the same for every store.
class History
{
public:
    virtual ~History() = default;

    Result<QString> wholeText(qint64 seq);
    /// The result of a guest's call, whole and with its provider data.
    Result<Message> resultOf(const SessionId& session, const QString& call);
    Result<ChangeTally> page(const TallyChanges& query);
    /// Reads on until a page has a few of them, so only the last can be empty.
    Result<Page<RowChange>> unusualRows(ListChanges query);
    Result<Page<SearchHit>> page(const SearchMessages& query);
    Result<Page<Action>> page(const SearchActions& query);
    Result<Trace> page(const TraceAction& query);
    Result<AuditReport> verify(const QString& notedHead);

    virtual Result<Session> session(const SessionId& id) = 0;
    virtual Result<ActionRecord> action(const ActionId& id) = 0;
    virtual Result<Agent> agent(const AgentId& id) = 0;
    /// Nothing if the store does not know the action.
    virtual Result<std::optional<ActionStatus>> statusOf(const ActionId& id) = 0;

    /// With a `client`, only what that client proposed.
    virtual Result<Page<Action>> page(const ListActions& query, const QString& client) = 0;
    virtual Result<Page<Session>> page(const ListSessions& query) = 0;
    virtual Result<Page<RowChange>> page(const ListChanges& query) = 0;
    virtual Result<Page<Overlap>> page(const ListOverlaps& query) = 0;
    virtual Result<Page<Message>> page(const ListMessages& query) = 0;
    virtual Result<Page<Event>> page(const ListEvents& query) = 0;
    virtual Result<Page<RowWrite>> page(const ListWrites& query) = 0;
    virtual Result<Page<AccessToken>> page(const ListTokens& query) = 0;
    virtual Result<Page<Memory>> page(const ListMemories& query) = 0;
    virtual Result<Page<Dashboard>> page(const ListDashboards& query) = 0;
    virtual Result<Dashboard> page(const GetDashboard& query) = 0;
    virtual Result<Analytics> page(const GetAnalytics& query) = 0;
    virtual Result<TextPage> page(const ReadMessage& query) = 0;
    virtual Result<Statistics> page(const GetStatistics& query) = 0;
    virtual Result<Page<SessionTally>> page(const ListTallies& query) = 0;

    /// An agent's messages past the `seq` of `after`, in the order they were stored, with their provider data. Each is
    /// whole, except that a very long tool result is cut to more than any model is shown.
    virtual Result<std::vector<Message>> transcript(const Agent& agent, bool withShared, qint64 after) = 0;

    /// A few, and none once the round is over. A session's age is from its last change, and an action's from its last
    /// event.
    virtual Result<RetentionDue> nextDue(RetentionRound& round) = 0;

private:
    /// With only the start of its text.
    virtual Result<Message> startOfResult(const SessionId& session, const QString& call) = 0;
    /// Newest first, each with only the start of its text and with its stored size, while `take` returns true.
    virtual Result<> eachMessageBefore(qint64 seq, const std::function<bool(const Message&, qsizetype)>& take) = 0;
    virtual Result<> readAudit(const std::function<void(store::AuditReader&)>& read) = 0;
};

} // namespace belay
