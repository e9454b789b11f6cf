#pragma once

/// What a client can read of sessions and their transcripts.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/findings.h"
#include "models/records/message.h"
#include "models/records/session.h"

namespace belay {

constexpr const char* listName(const Session* /*tag*/)
{
    return "sessions";
}

constexpr const char* listName(const Message* /*tag*/)
{
    return "messages";
}

struct GetSession
{
    static constexpr auto name = "get_session";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Newest first.
struct ListSessions
{
    static constexpr auto name = "list_sessions";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<Session>;

    Cursor after;
    int limit = defaultPageSize;
    /// Only sessions that are running or paused, or that changed at or after this time.
    std::optional<Timestamp> activeSince;
    QString channel;
    QString onlyOf;           ///< The engine sets this to the person who asks, if that is a member.
    bool reportsOnly = false; ///< Only the runs of automations whose report is in the inbox.

    static void fields(auto& self, auto field)
    {
        field("after", self.after);
        field("active_since", self.activeSince);
        field("channel", self.channel);
        field("reports", self.reportsOnly);
        field("limit", self.limit);
    }
};

struct ListMessages
{
    static constexpr auto name = "list_messages";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<Message>;

    SessionId id;
    Order order = Order::OldestFirst;
    Cursor after;
    int limit = defaultPageSize;
    bool commandsOnly = false; ///< Only steering commands, queued or delivered.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("order", self.order);
        field("after", self.after);
        field("commands_only", self.commandsOnly);
        field("limit", self.limit);
    }
};

/// Newest first. A page searches only so far, so it may be empty and still have a `next`.
struct SearchMessages
{
    static constexpr auto name = "search_messages";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<SearchHit>;

    QString text; ///< Words, or phrases in double quotes. A message must hold them all, in any case.
    Cursor after;
    int limit = defaultPageSize;
    QString onlyOf; ///< The engine sets this to the person who asks, if that is a member.

    static void fields(auto& self, auto field)
    {
        field("text", self.text);
        field("after", self.after);
        field("limit", self.limit);
    }
};

struct TextPage
{
    QString text;
    Cursor next;

    static void fields(auto& self, auto field)
    {
        field("text", self.text);
        field("next", self.next);
    }
};

/// The whole text of a long message. The first page is the start that `Message::text` holds.
struct ReadMessage
{
    static constexpr auto name = "read_message";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = TextPage;

    qint64 seq = 0;
    Cursor after;
    QString onlyOf; ///< The engine sets this to the person who asks, if that is a member.

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("after", self.after);
    }
};

} // namespace belay
