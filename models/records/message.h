#pragma once

#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"
#include "models/records/usage.h"

#include <vector>

namespace belay {

/// A tool as it is offered to a model.
struct ToolSpec
{
    QString name;
    QString description;
    Json inputSchema;
    Json extras; ///< For MCP clients only: an object with any of `title`, `annotations` and `outputSchema`.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("description", self.description);
        field("input_schema", self.inputSchema);
        field("extras", self.extras);
    }
};

/// A model's request to use a tool.
struct ToolCall
{
    QString id; ///< Unique within its message.
    QString name;
    Json arguments = Json::object(); ///< Always an object, so that the call is valid to replay.
    QString problem;                 ///< If set, the call arrived broken. It is answered with this and never run.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("name", self.name);
        field("arguments", self.arguments);
        field("problem", self.problem);
    }
};

/// A `Notice` is written by the engine for people, such as "Proposed: transfer_supply". No model sees it.
enum class MessageRole { User, Assistant, Tool, Notice };

constexpr auto enumNames(MessageRole /*tag*/)
{
    return std::array{"user", "assistant", "tool", "notice"};
}

/// Who a `User` message is from. The engine sets it, so no text can claim another origin.
enum class Origin {
    Operator,
    Command,  ///< An operator's steering command, which overrides what the agent was doing.
    Agent,    ///< A note from another agent, or a subagent's task. `author` names that agent.
    Question, ///< A person asks about the card `actionId`, which still waits.
    Result,   ///< From Belay: the result of a call that was set aside for such a question.
    Outside,  ///< Data that an automation brought: a hook's body, or a watch's rows.
};

constexpr auto enumNames(Origin /*tag*/)
{
    return std::array{"operator", "command", "agent", "question", "result", "outside"};
}

/// One entry of a transcript. Messages are only added, except that a queued one is sent again, with the same `seq`,
/// when it is delivered.
struct Message
{
    qint64 seq = 0; ///< Rises across the workspace.
    SessionId sessionId;
    QString agent; ///< The member whose conversation it is in: a `User` message's recipient, or else its author.
    /// The model call that it belongs to, counted across the session. A `User` message belongs to the call that
    /// delivers it, and has 0 while it is queued.
    int turn = 0;
    MessageRole role = MessageRole::User;
    Origin origin = Origin::Operator;
    bool shared = false; ///< The whole crew sees it: a member's speech, or an operator's message to them all.
    QString author;
    Timestamp time;
    QString text;      ///< Only the start of a long one: see `length` and the query `ReadMessage`.
    qint64 length = 0; ///< Of the whole text, in UTF-16 units.

    // From an assistant:
    std::vector<ToolCall> toolCalls;
    QString model;
    bool offline = false;
    /// Reasoning and signatures that the provider needs back, or for a guest a foreign tool's own result. It is in no
    /// update and no page of messages.
    Json providerData;

    // A tool's result, or a notice about a call:
    QString callId; ///< With `turn`, names the call.
    QString tool;
    QString summary; ///< A few words for the trace, such as "3 rows".
    bool isError = false;
    Milliseconds duration{0};
    ActionId actionId;
    DashboardId dashboardId; ///< Of a notice that one was published.

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("session_id", self.sessionId);
        field("agent", self.agent);
        field("origin", self.origin);
        field("shared", self.shared);
        field("turn", self.turn);
        field("role", self.role);
        field("author", self.author);
        field("time", self.time);
        field("text", self.text);
        field("length", self.length);
        field("tool_calls", self.toolCalls);
        field("model", self.model);
        field("offline", self.offline);
        field("call_id", self.callId);
        field("tool", self.tool);
        field("summary", self.summary);
        field("is_error", self.isError);
        field("duration_ms", self.duration);
        field("action_id", self.actionId);
        field("dashboard_id", self.dashboardId);
    }
};

inline bool isQueued(const Message& message)
{
    return message.role == MessageRole::User && message.turn == 0;
}

/// An agent's last word of a request, or of its turn to speak.
inline bool isAnswer(const Message& message)
{
    return message.role == MessageRole::Assistant && message.toolCalls.empty();
}

/// What a model call produced.
struct ModelReply
{
    QString text;
    std::vector<ToolCall> toolCalls;
    Json providerData;
    Usage usage;
    QString notice;        ///< For the operator, when the reply was cut off or the model refused.
    QString fallbackModel; ///< Set if that answered in place of the agent's own model.
};

/// What a tool produced.
struct ToolOutput
{
    QString text; ///< For the model.
    QString summary;
    QStringList files; ///< The real paths of the files that it has read, for the rules to judge.
};

} // namespace belay
