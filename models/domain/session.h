#pragma once

#include "models/domain/ids.h"
#include "models/domain/timestamp.h"

#include <QStringList>

#include <array>
#include <vector>

namespace belay {

struct Usage
{
    qint64 inputTokens = 0;  ///< Cached ones included.
    qint64 outputTokens = 0; ///< Reasoning included.
    qint64 cacheReadTokens = 0;
    qint64 cacheWriteTokens = 0;
    int modelCalls = 0;
    int uncountedCalls = 0; ///< Calls whose provider reported nothing: their tokens are unknown, not zero.

    Usage& operator+=(const Usage& other)
    {
        inputTokens += other.inputTokens;
        outputTokens += other.outputTokens;
        cacheReadTokens += other.cacheReadTokens;
        cacheWriteTokens += other.cacheWriteTokens;
        modelCalls += other.modelCalls;
        uncountedCalls += other.uncountedCalls;
        return *this;
    }

    static void fields(auto& self, auto field)
    {
        field("input_tokens", self.inputTokens);
        field("output_tokens", self.outputTokens);
        field("cache_read_tokens", self.cacheReadTokens);
        field("cache_write_tokens", self.cacheWriteTokens);
        field("model_calls", self.modelCalls);
        field("uncounted_calls", self.uncountedCalls);
    }
};

/// `Running` includes waiting for a person.
enum class SessionStatus { Idle, Running, Paused, Completed, Failed, Stopped };

constexpr auto enumNames(SessionStatus /*tag*/)
{
    return std::array{"idle", "running", "paused", "completed", "failed", "stopped"};
}

/// One conversation between operators and agents.
struct Session
{
    SessionId id;
    qint64 number = 0; ///< Rises with each new session; lists are paged by it.
    QString title;
    SessionStatus status = SessionStatus::Idle;
    QString statusReason; ///< Why it failed or paused, and what to do about it.
    QStringList agents;
    QString model;        ///< The reference of the model in use.
    bool offline = false; ///< That model is the rule-based one, which every client must say.
    int currentTurn = 0;  ///< The number of the latest model call.
    QString answer;       ///< The start of the last final answer; the transcript holds all of it.
    Usage usage;
    bool working = false;                 ///< It will change without anyone's help: a step is due or under way.
    std::vector<ActionId> pendingActions; ///< Its proposals that wait for a decision.
    Timestamp createdAt;
    Timestamp updatedAt;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("title", self.title);
        field("status", self.status);
        field("status_reason", self.statusReason);
        field("agents", self.agents);
        field("model", self.model);
        field("offline", self.offline);
        field("current_turn", self.currentTurn);
        field("answer", self.answer);
        field("usage", self.usage);
        field("working", self.working);
        field("pending_actions", self.pendingActions);
        field("created_at", self.createdAt);
        field("updated_at", self.updatedAt);
    }
};

} // namespace belay
