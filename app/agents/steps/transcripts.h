#pragma once

#include "app/engine/rules/steps.h"
#include "app/engine/store/history.h"
#include "models/base/limits.h"

#include <QCache>

#include <mutex>

namespace belay {

/// The conversations of the agents that are at work, so that a turn reads only what is new from the store. Any thread
/// may use it.
class Transcripts
{
public:
    struct Knowledge
    {
        std::vector<Message> messages; ///< In the order of storing.
        std::vector<Memory> memories;  ///< Newest first.
    };

    Result<Knowledge> read(const CallModel& step, History& history);
    /// For an agent that may not take another turn for a long time.
    void forget(qint64 agentNumber);

private:
    /// The messages before the first queued one. Unlike that, they never change.
    struct Settled
    {
        std::vector<Message> messages;
        qsizetype bytes = 0;
        bool hasMemories = true; ///< Those that it knows can be erased, but it gains none.
    };

    std::mutex m_mutex;
    /// By the agent's number, since a deleted session's id can be used again.
    QCache<qint64, Settled> m_settled{64 * mebibyte};
};

} // namespace belay
