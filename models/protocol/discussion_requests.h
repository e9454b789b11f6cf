#pragma once

/// Talking about a card, tracing it and finding it again.

#include "models/protocol/action_queries.h"
#include "models/records/trace.h"

namespace belay {

/// What a client with the agent role says about its own card is an answer.
struct CommentOnAction
{
    static constexpr auto name = "comment_on_action";
    static constexpr auto permission = Permission::Propose;
    using Reply = Action;

    ActionId id;
    QString text;
    bool ask = false; ///< It goes to the agent, while the card waits.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("text", self.text);
        field("ask", self.ask);
    }
};

struct TraceAction
{
    static constexpr auto name = "trace_action";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Trace;

    ActionId id;
    QString text; ///< Only the reads and recalled notes that hold this, in any case.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("text", self.text);
    }
};

/// Newest first. A page searches only so far, so it may be empty and still have a `next`.
struct SearchActions
{
    static constexpr auto name = "search_actions";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<Action>;

    QString text;                       ///< Words, or phrases in double quotes. A card must hold them all, in any case.
    std::vector<ActionStatus> statuses; ///< Any of these; none means all.
    Cursor after;
    int limit = defaultPageSize;
    QString onlyOf; ///< The engine sets this to the person who asks, if that is a member.

    static void fields(auto& self, auto field)
    {
        field("text", self.text);
        field("status", self.statuses);
        field("after", self.after);
        field("limit", self.limit);
    }
};

} // namespace belay
