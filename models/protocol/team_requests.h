#pragma once

/// People's own tokens, and trying a rule for people before it is made.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/records/action.h"
#include "models/records/rule.h"

namespace belay {

/// A token with the sender's own person, role and groups, which the engine names. From an actor who has just signed in
/// and so has no token, it records that sign-in. From any other it ends with the token that the sender showed.
struct AddOwnToken
{
    static constexpr auto name = "add_own_token";
    static constexpr auto permission = Permission::Browse;
    using Reply = AccessToken;

    QString digest;
    Milliseconds lifetime{0};
    QString subject; ///< For a sign-in: see AccessToken::subject.

    static void fields(auto& self, auto field)
    {
        field("digest", self.digest);
        field("lifetime_ms", self.lifetime);
        field("subject", self.subject);
    }
};

/// Signs out: ends the sender's token, if `AddOwnToken` made it.
struct EndOwnToken
{
    static constexpr auto name = "end_own_token";
    static constexpr auto permission = Permission::Browse;
    using Reply = Done;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// A server tells the engine which tokens it has just been shown. With none, it says that one has expired.
struct NoteTokenUses
{
    static constexpr auto name = "note_token_uses";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    QStringList tokens;

    static void fields(auto& self, auto field) { field("tokens", self.tokens); }
};

/// A past card that a rule would have matched.
struct RuleTrial
{
    Action action;
    QString overruledBy; ///< One of today's rules that is stricter, and would have won.

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("overruled_by", self.overruledBy);
    }
};

constexpr const char* listName(const RuleTrial* /*tag*/)
{
    return "matches";
}

struct RuleTrials : Page<RuleTrial>
{
    int examined = 0; ///< The cards that this page has looked at.

    static void fields(auto& self, auto field)
    {
        Page<RuleTrial>::fields(self, field);
        field("examined", self.examined);
    }
};

/// Newest first. A page looks at only so many cards, so it may be empty and still have a `next`.
struct TryRule
{
    static constexpr auto name = "try_rule";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = RuleTrials;

    Rule rule;
    int days = 30;
    Cursor after;

    static void fields(auto& self, auto field)
    {
        Rule::fields(self.rule, field);
        field("days", self.days);
        field("after", self.after);
    }
};

} // namespace belay
