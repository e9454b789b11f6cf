#pragma once

/// The tools that the engine's rules answer by themselves, or make wait.

#include "models/protocol/tool_arguments.h"

namespace belay {

constexpr auto spawnAgentTool = "spawn_agent";
constexpr auto callTowerTool = "call_tower";
constexpr auto rememberTool = "remember";
constexpr auto getActionTool = "get_action";
constexpr auto withdrawActionTool = "withdraw_action";
constexpr auto commentActionTool = "comment_action";

namespace arguments {

struct SpawnAgentTool
{
    static constexpr auto name = spawnAgentTool;
    static constexpr auto description =
        "Hands a task to another agent and returns its final answer. It sees nothing of this conversation, so put "
        "all that it needs into the task. It has at most your tools. To run several at once, make all the calls "
        "in one turn. Do a small task yourself.";
    QString agent;
    QString task;

    ArgumentList arguments()
    {
        return {{"agent", agent, Need::Asked, "An agent's name. A new name gives a general agent."},
                {"task", task, Need::Asked, "What to do, and what to report back."}};
    }
};

enum class TowerReason { Milestone, Shared, Blocked };

constexpr auto enumNames(TowerReason /*tag*/)
{
    return std::array{"milestone", "shared", "blocked"};
}

struct TowerQuestion
{
    QString text;
    QStringList options;

    ArgumentList arguments()
    {
        return {{"text", text, Need::Asked, "One question for the operator."},
                {"options", options, "Short answers to choose from, if there are a few."}};
    }
};

struct CallTowerTool
{
    static constexpr auto name = callTowerTool;
    static constexpr auto description =
        "Posts a milestone, sends a note to another agent of this session, or asks the operator a question. With "
        "a question, the call waits and returns the answer. An answer approves no change to the data.";
    QString message;
    TowerReason why = TowerReason::Milestone;
    QString to;
    std::optional<TowerQuestion> question;

    ArgumentList arguments()
    {
        const auto readQuestion = [this](const JsonReader& value) {
            if (!value.json().is_object())
                value.expected("an object");
            readKnown(question.emplace().arguments(), value.json());
        };
        return {{"message", message, Need::Asked, "What has happened, in a sentence or two."},
                {"why", why, Need::Asked,
                 "milestone: progress for the operator. shared: a note for the agent named in to. blocked: "
                 "you cannot go on without an answer to question."},
                {"to", to, Need::Optional, "The name of the agent that gets the note."},
                {"question", Need::Optional, objectSchema(TowerQuestion().arguments()), readQuestion}};
    }
};

struct RememberTool
{
    static constexpr auto name = rememberTool;
    static constexpr auto description =
        "Keeps a note that you will be given in later sessions, such as a preference of the operator or what a "
        "field means. The operator can read and clear your notes. Keep no secrets, and no figures that will change.";
    QString text;

    ArgumentList arguments()
    {
        return {{"text", text, Need::Asked, "One fact that stands alone, of at most 2,000 characters."}};
    }
};

struct GetActionTool
{
    static constexpr auto name = getActionTool;
    static constexpr auto description =
        "Gets the present status of an action that was proposed earlier, and the rows that it changes.";
    static constexpr qint64 longestWait = 600;
    ActionId id;
    std::optional<qint64> waitSeconds;

    ArgumentList arguments()
    {
        return {{"id", id.text, Need::Required, "The id that propose_action returned."},
                {"wait_seconds", waitSeconds, "Waits at most this long for its outcome, or for a question about it."}};
    }
};

struct WithdrawActionTool
{
    static constexpr auto name = withdrawActionTool;
    static constexpr auto description = "Takes back a proposal of yours that nobody has decided yet.";
    ActionId id;
    QString reason;

    ArgumentList arguments() { return {{"id", id.text, Need::Required}, {"reason", reason, Need::Optional}}; }
};

/// Only for MCP clients. What one of Belay's own agents says is its answer.
struct CommentActionTool
{
    static constexpr auto name = commentActionTool;
    static constexpr auto description =
        R"(Answers the "questions" that get_action shows on a proposal of yours. The text appears on its card.)";
    ActionId id;
    QString text;

    ArgumentList arguments() { return {{"id", id.text, Need::Required}, {"text", text, Need::Required}}; }
};

} // namespace arguments
} // namespace belay
