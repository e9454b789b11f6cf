#pragma once

#include "models/records/actor.h"

namespace belay {

/// Says that an account in Slack is this person's.
struct SlackLink
{
    QString person;
    Actor actor;  ///< As they were when they made the code. The link gives no other role or group.
    QString team; ///< With `user`, Slack's ids.
    QString user;
    Timestamp linkedAt;

    static void fields(auto& self, auto field)
    {
        field("person", self.person);
        field("actor", self.actor);
        field("team", self.team);
        field("user", self.user);
        field("linked_at", self.linkedAt);
    }
};

/// Where a card's message is, for as long as that may have to change.
struct SlackPost
{
    QString card;
    QString channel;
    QString ts;    ///< Slack's id of the message.
    QString shown; ///< A digest of what it says.

    static void fields(auto& self, auto field)
    {
        field("card", self.card);
        field("channel", self.channel);
        field("ts", self.ts);
        field("shown", self.shown);
    }
};

} // namespace belay
