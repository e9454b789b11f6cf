#pragma once

#include "app/engine/store/commit.h"
#include "app/engine/store/event_chain.h"
#include "app/engine/store/history.h"
#include "app/engine/store/lineage.h"

namespace belay {

/// By source, actions whose rows are gone from the store, but not yet from their receipts.
using FullReceipts = std::map<QString, std::vector<ActionId>>;

/// The one writer of a workspace's records. Only the engine's thread uses it. A store implements the virtual functions,
/// which only read and write; the others are the same for every store.
class Store
{
public:
    virtual ~Store() = default;

    /// What an engine needs to start: live sessions, open and unknown actions, tokens and rules.
    Result<State> loadLive();

    /// Adds the record and those that it needs to `state`, unless it is there already or does not exist.
    Result<> load(const SessionId& id, State& state);
    Result<> load(const ActionId& id, State& state);
    Result<> load(const DashboardId& id, State& state);
    /// The same for the latest executed actions with this likeness.
    Result<> load(const Likeness& likeness, State& state);
    /// The same for the action, all that replacing and undoing tie to it, and their sessions.
    Result<> loadTiedTo(const ActionId& id, State& state);

    /// Writes everything durably, or nothing. On success the change's messages and events are as clients see them:
    /// events chained, long texts cut to their start, and the messages that it delivers added.
    Result<> commit(Change& change, const std::vector<StoredReply>& replies, qint64 lastNumber, Timestamp now);

    /// A reader for one thread at a time. Any thread may call this.
    [[nodiscard]] virtual std::unique_ptr<History> openHistory() const = 0;
    /// As it was when the store was opened.
    [[nodiscard]] virtual const Lineage& lineage() const = 0;
    /// See Context::nextNumber.
    virtual Result<qint64> lastNumber() = 0;
    virtual Result<std::optional<StoredReply>> replyTo(const QString& commandKey) = 0;

    /// Call it once the input has been committed. If this fails, the next engine checks again.
    virtual void noteChecked(const StoreChecked& checked) = 0;
    /// Does a short piece of what commits have left to remove, and says whether there is more. After the last, no trace
    /// is left. It fails with `Conflict` while a reader is in the way.
    virtual Result<bool> sweep() = 0;
    /// Deletes a short piece of the rows that were written ahead and never told of, but for those of the `awaited`
    /// actions. Says whether there may be more.
    virtual Result<bool> dropRowsAhead(const std::set<ActionId>& awaited) = 0;
    /// The next few of each source.
    virtual Result<FullReceipts> fullReceipts() = 0;
    virtual Result<> noteEmptied(const QString& source, const std::vector<ActionId>& receipts) = 0;
    /// All of it, durably, or nothing. It refuses events that do not follow the last one stored.
    virtual Result<> write(const Commit& commit) = 0;

private:
    /// Live sessions without their agents, open and unknown actions, tokens, rules and their uses.
    virtual Result<State> liveRecords() = 0;
    virtual Result<store::ChainHead> chainHead() = 0;
    virtual Result<std::optional<Session>> findSession(const SessionId& id) = 0;
    virtual Result<std::optional<ActionRecord>> findAction(const ActionId& id) = 0;
    virtual Result<std::optional<Dashboard>> findDashboard(const DashboardId& id) = 0;
    /// For each of the two digests that is not empty, the latest executed action that has it.
    virtual Result<std::vector<ActionRecord>> latestRuns(const Likeness& likeness) = 0;
    /// Whatever became of them.
    virtual Result<std::vector<ActionId>> undosOf(const ActionId& id) = 0;
    // Another record names these two, so a store that lacks one is damaged.
    virtual Result<Agent> agent(const AgentId& id) = 0;
    virtual Result<Message> queuedMessage(qint64 seq) = 0;

    Result<> loadAgents(const Session& session, State& state);
};

} // namespace belay
