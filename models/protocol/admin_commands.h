#pragma once

#include "models/base/ids.h"
#include "models/records/actor.h"
#include "models/records/agent_info.h"
#include "models/records/retention.h"
#include "models/records/rule.h"

namespace belay {

/// The caller makes the secret and sends its digest, so that the secret is in no stored reply.
struct AddToken
{
    static constexpr auto name = "add_token";
    static constexpr auto permission = Permission::Administer;
    using Reply = AccessToken;

    QString tokenName;
    Role role = Role::Viewer;
    QString digest;
    QString person; ///< By default its name.
    QStringList groups;
    std::optional<int> days; ///< It expires after so many, or at the next.
    std::optional<Timestamp> expiresAt;
    QString automation;

    static void fields(auto& self, auto field)
    {
        field("name", self.tokenName);
        field("role", self.role);
        field("digest", self.digest);
        field("person", self.person);
        field("groups", self.groups);
        field("days", self.days);
        field("expires_at", self.expiresAt);
        field("automation", self.automation);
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

/// Writes `agents/NAME.json`. Sessions take it up with their next request.
struct SaveAgent
{
    static constexpr auto name = "save_agent";
    static constexpr auto permission = Permission::Administer;
    using Reply = AgentInfo;

    QString agent;
    QString text; ///< The file's whole text, so that comments and layout stay as the user typed them.

    static void fields(auto& self, auto field)
    {
        field("agent", self.agent);
        field("text", self.text);
    }
};

/// Stops the agent wherever it runs, then erases its file, registration and memory. The audit stays.
struct DeleteAgent
{
    static constexpr auto name = "delete_agent";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    QString agent;

    static void fields(auto& self, auto field) { field("agent", self.agent); }
};

/// Erases a session that is neither running nor paused, with all text that came from it. Its actions and events stay.
struct DeleteSession
{
    static constexpr auto name = "delete_session";
    static constexpr auto permission = Permission::Operate;
    using Reply = Done;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Erases the rows of an action that has ended, and whatever else Belay holds that could quote them. The reply comes
/// once no trace is left in the store, and the receipts have been emptied.
struct EraseAction
{
    static constexpr auto name = "erase_action";
    static constexpr auto permission = Permission::Administer;
    using Reply = Erasure;

    ActionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

struct ClearMemory
{
    static constexpr auto name = "clear_memory";
    static constexpr auto permission = Permission::Operate;
    using Reply = Done;

    QString agent;
    std::optional<qint64> number; ///< Only this one.

    static void fields(auto& self, auto field)
    {
        field("agent", self.agent);
        field("number", self.number);
    }
};

/// A rule for one session needs an operator, and any other an admin. Without a name, it is given one.
struct AddRule
{
    static constexpr auto name = "add_rule";
    static constexpr auto permission = Permission::Operate;
    using Reply = Rule;

    Rule rule;

    static void fields(auto& self, auto field) { Rule::fields(self.rule, field); }
};

struct RevokeRule
{
    static constexpr auto name = "revoke_rule";
    static constexpr auto permission = Permission::Operate;
    using Reply = Rule;

    QString rule;

    static void fields(auto& self, auto field) { field("name", self.rule); }
};

} // namespace belay
