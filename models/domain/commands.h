#pragma once

/// Everything that a client can ask the engine to do. Each command states its name on the wire, the permission
/// that it needs and the type of its reply. A reply means that the change is on disk.

#include "models/domain/action.h"
#include "models/domain/actor.h"
#include "models/domain/session.h"

#include <variant>

namespace belay {

/// `Mock` forces the offline model, and `Live` refuses to fall back to it.
enum class LlmMode { Auto, Mock, Live };

constexpr auto enumNames(LlmMode /*tag*/)
{
    return std::array{"auto", "mock", "live"};
}

/// Without a prompt the session is idle until it gets a message.
struct StartSession
{
    static constexpr auto name = "start_session";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    QString prompt;
    QStringList agents; ///< One name, or none for the default agent.
    QString model;      ///< Overrides the agent's model for this session.
    std::optional<LlmMode> llm;

    static void fields(auto& self, auto field)
    {
        field("prompt", self.prompt);
        field("agents", self.agents);
        field("model", self.model);
        field("llm", self.llm);
    }
};

/// A follow-up. It restarts a finished session; in a busy one it waits for the agent's next turn.
struct SendMessage
{
    static constexpr auto name = "send_message";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;
    QString text;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("text", self.text);
    }
};

/// Steps under way finish; no other starts until the session is resumed.
struct PauseSession
{
    static constexpr auto name = "pause_session";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Continues a paused or failed session.
struct ResumeSession
{
    static constexpr auto name = "resume_session";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Aborts the model's stream and withdraws the session's proposals.
struct StopSession
{
    static constexpr auto name = "stop_session";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

struct ProposeAction
{
    static constexpr auto name = "propose_action";
    static constexpr auto permission = Permission::Propose;
    using Reply = Action;

    QString action;
    Json params = Json::object();
    QString reason;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("params", self.params);
        field("reason", self.reason);
    }
};

/// Replies once the approval is stored; the outcome follows in an update. For an action that is held because
/// its source was unavailable, it means "try again now".
struct ApproveAction
{
    static constexpr auto name = "approve_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Also calls off an approved action that is held.
struct RejectAction
{
    static constexpr auto name = "reject_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;
    QString reason;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("reason", self.reason);
    }
};

/// Replaces a proposal with a new one, which is the reply. Parameters left out keep their values.
struct EditAction
{
    static constexpr auto name = "edit_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;
    Json params;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("params", self.params);
    }
};

/// Records what a person found out about an `unknown` action.
struct ResolveAction
{
    static constexpr auto name = "resolve_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;
    ActionStatus outcome = ActionStatus::Unknown; ///< `Executed` or `Failed`.
    QString note;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("outcome", self.outcome);
        field("note", self.note);
    }
};

/// The caller makes the secret and sends its digest, so that the secret is in no stored reply.
struct AddToken
{
    static constexpr auto name = "add_token";
    static constexpr auto permission = Permission::Administer;
    using Reply = AccessToken;

    QString tokenName;
    Role role = Role::Viewer;
    QString digest;

    static void fields(auto& self, auto field)
    {
        field("name", self.tokenName);
        field("role", self.role);
        field("digest", self.digest);
    }
};

struct RevokeToken
{
    static constexpr auto name = "revoke_token";
    static constexpr auto permission = Permission::Administer;
    using Reply = AccessToken;

    QString tokenName;

    static void fields(auto& self, auto field) { field("name", self.tokenName); }
};

using Command = std::variant<StartSession, SendMessage, PauseSession, ResumeSession, StopSession, ProposeAction,
                             ApproveAction, RejectAction, EditAction, ResolveAction, AddToken, RevokeToken>;

} // namespace belay
