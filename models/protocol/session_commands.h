#pragma once

#include "models/records/actor.h"
#include "models/records/message.h"
#include "models/records/session.h"

namespace belay {

/// `Mock` forces the offline model, and `Live` refuses to fall back to it.
enum class LlmMode { Auto, Mock, Live };

constexpr auto enumNames(LlmMode /*tag*/)
{
    return std::array{"auto", "mock", "live"};
}

/// Without a prompt, one agent is idle until it gets a message, and a crew starts talking.
struct StartSession
{
    static constexpr auto name = "start_session";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    QString prompt;
    QStringList agents; ///< None for the default agent. Several make a crew.
    QString model;      ///< Overrides its agents' models for this session.
    std::optional<LlmMode> llm;
    std::optional<Budget> budget; ///< Instead of the workspace's.
    std::optional<int> rounds; ///< How often each of a crew speaks: 10 unless given. It makes a crew even of one agent.
    bool drill = false;        ///< A crew with a secret mole, and with no tool that changes anything.
    bool external = false;     ///< A crew whose agents run elsewhere and ask with `TakeTurn`.
    SessionId requestedId;     ///< For a caller that names its own sessions.
    QString channel;
    Json labels;

    static void fields(auto& self, auto field)
    {
        field("prompt", self.prompt);
        field("agents", self.agents);
        field("model", self.model);
        field("llm", self.llm);
        field("budget", self.budget);
        field("rounds", self.rounds);
        field("drill", self.drill);
        field("external", self.external);
        field("requested_id", self.requestedId);
        field("channel", self.channel);
        field("labels", self.labels);
    }
};

/// A follow-up, for the main agent or the whole crew. It restarts a finished session (a crew for one more round); in a
/// busy one it waits for the next turn.
struct SendMessage
{
    static constexpr auto name = "send_message";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    SessionId id;
    QString text;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("text", self.text);
    }
};

/// Queues a command for one member, which its next model call carries; a crew's member takes one command each time it
/// speaks. It restarts a lone agent that has finished. The reply is the queued message.
struct SteerAgent
{
    static constexpr auto name = "steer_agent";
    static constexpr auto permission = Permission::Converse;
    using Reply = Message;

    SessionId id;
    QString agent;
    QString command;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
        field("command", self.command);
    }
};

/// Steps under way finish; no other starts until it is resumed.
struct PauseSession
{
    static constexpr auto name = "pause_session";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    SessionId id;
    QString agent; ///< Only this member and its descendants.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
    }
};

/// Continues what is paused, or a failed session.
struct ResumeSession
{
    static constexpr auto name = "resume_session";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    SessionId id;
    QString agent;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
    }
};

/// Aborts the models' streams and withdraws the proposals.
struct StopSession
{
    static constexpr auto name = "stop_session";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    SessionId id;
    QString agent; ///< Only this member and its descendants. Its parent is told.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
    }
};

enum class Control { Pause, Resume, Stop };

constexpr auto enumNames(Control /*tag*/)
{
    return std::array{"pause", "resume", "stop"};
}

struct Controlled
{
    std::vector<SessionId> sessions;

    static void fields(auto& self, auto field) { field("sessions", self.sessions); }
};

/// Pauses every running session, resumes every paused one, or stops both kinds.
struct ControlAll
{
    static constexpr auto name = "control_all";
    static constexpr auto permission = Permission::Operate;
    using Reply = Controlled;

    Control control = Control::Pause;

    static void fields(auto& self, auto field) { field("control", self.control); }
};

/// Replaces the whole budget. A session that the old one paused goes on if the new one leaves room.
struct SetBudget
{
    static constexpr auto name = "set_budget";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;
    Budget budget;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("budget", self.budget);
    }
};

struct AnswerQuestion
{
    static constexpr auto name = "answer_question";
    static constexpr auto permission = Permission::Converse;
    using Reply = Session;

    SessionId id;
    qint64 question = 0; ///< Its `number`.
    QString text;        ///< One of its options, or anything else.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("question", self.question);
        field("text", self.text);
    }
};

struct TurnGrant
{
    bool paused = false;           ///< Paused or ended: the agent must not take its turn.
    std::optional<qint64> command; ///< The `seq` of the command that is handed over, for `ReadMessage`.

    static void fields(auto& self, auto field)
    {
        field("paused", self.paused);
        field("command", self.command);
    }
};

/// An external crew's member asks whether it may speak, and takes its oldest command.
struct TakeTurn
{
    static constexpr auto name = "take_turn";
    static constexpr auto permission = Permission::Operate;
    using Reply = TurnGrant;

    SessionId id;
    QString agent;
    int turn = 0;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
        field("turn", self.turn);
    }
};

} // namespace belay
