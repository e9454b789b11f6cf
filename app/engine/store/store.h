#pragma once

#include "app/engine/rules/change.h"
#include "app/engine/store/lineage.h"

namespace belay {

struct StoredReply
{
    QString commandKey;
    QString commandDigest;
    Json reply; ///< Null once its session has been deleted.
};

/// The writer of a workspace's store. Only the engine's thread uses it.
class Store
{
public:
    /// Takes the workspace's lock, which ends with this object or its process, and makes or migrates the store.
    /// Fails with `Conflict` when the lock is held.
    static Result<std::unique_ptr<Store>> open(const QString& folder);

    explicit Store(const QString& folder);

    /// The first part of `open` alone.
    Result<> lock();

    [[nodiscard]] const QString& path() const { return m_database.path(); }
    /// As it was when the store was opened.
    [[nodiscard]] const Lineage& lineage() const { return m_lineage; }
    /// Call it once the input has been committed. If this fails, the next engine checks again.
    void noteChecked(const StoreChecked& checked);

    /// What an engine needs to start: live sessions, open and unknown actions, tokens and rules.
    Result<State> loadLive();
    /// See Context::nextNumber.
    Result<qint64> lastNumber();

    /// Adds the record and those that it needs to `state`, unless it is there already or does not exist.
    Result<> load(const SessionId& id, State& state);
    Result<> load(const ActionId& id, State& state);
    Result<> load(const DashboardId& id, State& state);
    /// The same for the latest executed actions with this likeness.
    Result<> load(const Likeness& likeness, State& state);

    Result<std::optional<StoredReply>> replyTo(const QString& commandKey);

    /// Writes everything durably, or nothing. On success the change's messages and events are as clients see them:
    /// events chained, long texts cut to their start, and the messages that it delivers added.
    Result<> commit(Change& change, const std::vector<StoredReply>& replies, qint64 lastNumber, Timestamp now);
    /// Rewrites the store's files if a commit has erased a session, so that none of its text is left in them. It takes
    /// time in proportion to the store's size.
    Result<> sweep();

private:
    Result<> prepare();
    std::vector<AccessToken> tokensEndedBy(const State& records);
    void erase(const SessionId& id);
    void addSession(Session session, State& state);
    void writeRecords(const State& records);
    void writeMessages(Change& change);
    void writeMessage(Message& message);
    void writeDashboards(const Change& change);
    void writeMemories(const Change& change);

    QString m_folder;
    store::Database m_lock;
    store::Seal m_seal; ///< Here, so that it is renewed after the store is closed and before the lock is free.
    store::Database m_database;
    Lineage m_lineage;
};

} // namespace belay
