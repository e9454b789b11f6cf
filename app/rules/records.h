#pragma once

/// The records that only the engine sees. Like those of models/domain they are stored as JSON, so a field's name
/// is part of the store's format.

#include "models/domain/commands.h"
#include "models/domain/message.h"

namespace belay {

/// A tool call that has no result yet.
struct OpenCall
{
    ToolCall call;
    ActionId actionId; ///< Set once it has become a proposal, whose outcome will answer it.

    static void fields(auto& self, auto field)
    {
        field("call", self.call);
        field("action_id", self.actionId);
    }
};

/// Something that went badly and that the agent should not keep trying: a rejected proposal or a failing call.
struct Setback
{
    QString digest;
    QString reason;
    int times = 0;

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("reason", self.reason);
        field("times", self.times);
    }
};

/// All there is to an agent's progress: a restart continues from this record.
struct Agent
{
    AgentId id;
    SessionId sessionId;
    QString name;
    QStringList tools;

    QString requestedModel; ///< With `llm`, what the session was started with. They choose `model` for each request.
    std::optional<LlmMode> llm;
    QString model;
    bool offline = false;

    int turn = 0;
    bool thinking = false;  ///< The model call of `turn` is due or under way.
    bool owesReply = false; ///< The model has yet to see a message or a result.
    int queuedMessages = 0;
    std::vector<OpenCall> calls; ///< Of `turn`.

    // Since the operator's last message:
    int modelCalls = 0;
    std::vector<Setback> setbacks;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("session_id", self.sessionId);
        field("name", self.name);
        field("tools", self.tools);
        field("requested_model", self.requestedModel);
        field("llm", self.llm);
        field("model", self.model);
        field("offline", self.offline);
        field("turn", self.turn);
        field("thinking", self.thinking);
        field("owes_reply", self.owesReply);
        field("queued_messages", self.queuedMessages);
        field("calls", self.calls);
        field("model_calls", self.modelCalls);
        field("setbacks", self.setbacks);
    }
};

inline AgentId agentIdOf(const SessionId& session, const QString& name)
{
    return {session.text + '/' + name};
}

/// What is kept of the single-use token that lets an approved action run.
struct ExecutionToken
{
    QString digest; ///< Of the secret together with the action's digest, which binds the one to the other.
    Timestamp expiresAt;

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("expires_at", self.expiresAt);
    }
};

struct ActionRecord
{
    Action action;
    AgentId agentId; ///< The agent that waits for its outcome, if any.
    QString effect;  ///< Equal for proposals that would do the same.
    bool edited = false;
    std::optional<ExecutionToken> token;
    int failedAttempts = 0; ///< How often its source was unavailable.
    std::optional<Timestamp> retryAt;
    bool mayHaveWritten = false; ///< An attempt broke off, so only the receipt can tell.

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("agent_id", self.agentId);
        field("effect", self.effect);
        field("edited", self.edited);
        field("token", self.token);
        field("failed_attempts", self.failedAttempts);
        field("retry_at", self.retryAt);
        field("may_have_written", self.mayHaveWritten);
    }
};

/// Whether a client with the agent role may see it.
inline bool isOwnedBy(const Action& action, const Actor& actor)
{
    return action.sessionId.isEmpty() && action.proposedBy == actor.name;
}

} // namespace belay
