#pragma once

#include "app/engine/rules/reviewed_rows.h"
#include "app/engine/rules/state.h"
#include "models/protocol/queries.h"

namespace belay {

struct ActionRows
{
    ActionId action;
    ChangeSet set = ChangeSet::Previewed;
    RowChanges changes;
    std::shared_ptr<const RowsAhead> ahead; ///< Instead of `changes`.
};

/// Erases an agent's memories that are numbered from `from`, and below `before`.
struct MemoryErasure
{
    QString agent;
    qint64 before = 0;
    qint64 from = 0;
};

/// What one input, or a batch of them, alters. It is committed whole or not at all.
struct Change
{
    State records;
    std::vector<ActionRows> rows;
    std::vector<Message> messages;    ///< In the order of their `seq`.
    std::map<qint64, int> deliveries; ///< The turns that carry queued messages of earlier changes, by `seq`.
    std::vector<Memory> memories;
    std::vector<MemoryErasure> memoryErasures;
    std::vector<Dashboard> dashboards; ///< Each new revision or deletion, in order.
    std::vector<SessionId> erasures;   ///< Made last, so they also cover the rest of the change.
    std::vector<ActionId> rowRemovals; ///< Their records are in the change.
    std::vector<Event> events;

    [[nodiscard]] bool isEmpty() const;
    void absorb(Change later);

    Message* findMessage(qint64 seq);
    void deliver(qint64 seq, int turn);
};

} // namespace belay
