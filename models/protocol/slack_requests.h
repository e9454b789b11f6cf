#pragma once

#include "models/base/json.h"
#include "models/base/page.h"
#include "models/base/result.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/slack_link.h"

/// What the engine keeps for the bridge to Slack.
namespace belay {

constexpr std::chrono::minutes slackCodeLifetime{10};

/// Lets whoever enters a code in Slack become the sender there. The sender makes the code and gives its digest, so that
/// the code is in no stored reply. It takes the place of their earlier code.
struct OfferSlackLink
{
    static constexpr auto name = "offer_slack_link";
    static constexpr auto permission = Permission::Operate;
    using Reply = Done;

    QString digest;

    static void fields(auto& self, auto field) { field("digest", self.digest); }
};

/// Spends a code that was entered in Slack.
struct LinkSlackUser
{
    static constexpr auto name = "link_slack_user";
    static constexpr auto permission = Permission::Administer;
    using Reply = SlackLink;

    QString code;
    QString team;
    QString user;

    static void fields(auto& self, auto field)
    {
        field("code", self.code);
        field("team", self.team);
        field("user", self.user);
    }
};

/// Only an admin may name somebody else.
struct UnlinkSlackUser
{
    static constexpr auto name = "unlink_slack_user";
    static constexpr auto permission = Permission::Operate;
    using Reply = SlackLink;

    QString person; ///< Empty for the sender.

    static void fields(auto& self, auto field) { field("person", self.person); }
};

constexpr const char* listName(const SlackLink* /*tag*/)
{
    return "links";
}

/// All of them, in one page.
struct ListSlackLinks
{
    static constexpr auto name = "list_slack_links";
    static constexpr auto permission = Permission::Operate;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<SlackLink>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// One without a `ts` is forgotten.
struct NoteSlackPost
{
    static constexpr auto name = "note_slack_post";
    static constexpr auto permission = Permission::Administer;
    using Reply = Done;

    SlackPost post;

    static void fields(auto& self, auto field) { SlackPost::fields(self.post, field); }
};

constexpr const char* listName(const SlackPost* /*tag*/)
{
    return "posts";
}

/// All of them, in one page.
struct ListSlackPosts
{
    static constexpr auto name = "list_slack_posts";
    static constexpr auto permission = Permission::Administer;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<SlackPost>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

} // namespace belay
