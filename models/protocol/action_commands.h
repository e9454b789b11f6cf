#pragma once

#include "models/records/action.h"
#include "models/records/actor.h"

namespace belay {

struct ProposeAction
{
    static constexpr auto name = "propose_action";
    static constexpr auto permission = Permission::Propose;
    using Reply = Action;

    QString action;
    Json params = Json::object();
    QString reason;
    QString title;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("params", self.params);
        field("reason", self.reason);
        field("title", self.title);
    }
};

/// How long a card's tool stays allowed: for its session, or for its agent until the rule is revoked.
enum class Allowance { Session, Always };

constexpr auto enumNames(Allowance /*tag*/)
{
    return std::array{"session", "always"};
}

/// How long others' changes to a card's `changedByOthers` do not count: for that card, or for its source from now on.
enum class Ignoring { Card, Always };

constexpr auto enumNames(Ignoring /*tag*/)
{
    return std::array{"card", "always"};
}

/// Replies once the approval is stored; the outcome follows in an update. For an action that is held because
/// its source was unavailable, it means "try again now". A card that needs more approvals stays proposed.
struct ApproveAction
{
    static constexpr auto name = "approve_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;
    std::optional<Allowance> allow; ///< Also makes a rule. `Always` needs an admin.
    /// The digest of a secret that the caller made. With it, nothing runs until `ExecuteAction` shows that secret.
    QString tokenDigest;
    std::optional<Ignoring> ignore;    ///< `Always` needs an admin, and changes `belay.json`.
    QString note;                      ///< For the card, the audit and the agent.
    QString digest;                    ///< If given, that of the card which was shown. No other is approved.
    std::optional<QString> breakGlass; ///< An admin's reason to approve it past its needs.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("allow", self.allow);
        field("token_digest", self.tokenDigest);
        field("ignore", self.ignore);
        field("note", self.note);
        field("digest", self.digest);
        field("break_glass", self.breakGlass);
    }
};

/// Spends the token of an approval that was given with a `tokenDigest`. The outcome follows in an update.
struct ExecuteAction
{
    static constexpr auto name = "execute_action";
    static constexpr auto permission = Permission::Propose;
    using Reply = Action;

    ActionId id;
    QString token;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("token", self.token);
    }
};

/// Also calls off an approved action that is held.
struct RejectAction
{
    static constexpr auto name = "reject_action";
    static constexpr auto permission = Permission::Operate;
    using Reply = Action;

    ActionId id;
    QString reason;
    QString digest; ///< As in `ApproveAction`.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("reason", self.reason);
        field("digest", self.digest);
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
    std::vector<RowName> exclude; ///< Instead of `params`: the new proposal is of the other rows.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("params", self.params);
        field("exclude", self.exclude);
    }
};

/// Proposes the inverse of what an executed action wrote. The reply is that proposal.
struct UndoAction
{
    static constexpr auto name = "undo_action";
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

} // namespace belay
