#pragma once

/// What a client can read of actions and their rows.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/records/action.h"
#include "models/records/actor.h"
#include "models/records/review.h"
#include "models/records/row_change.h"

namespace belay {

constexpr const char* listName(const Action* /*tag*/)
{
    return "actions";
}

constexpr const char* listName(const RowChange* /*tag*/)
{
    return "changes";
}

struct GetAction
{
    static constexpr auto name = "get_action";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Action;

    ActionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

struct ListActions
{
    static constexpr auto name = "list_actions";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<Action>;

    std::vector<ActionStatus> statuses; ///< Any of these; none means all.
    Order order = Order::NewestFirst;
    Cursor after;
    int limit = defaultPageSize;
    bool mine = false; ///< Only cards that the asker can approve now. Such a page may be empty and have a `next`.
    QString onlyOf;    ///< The engine sets this to the person who asks, if that is a member.

    static void fields(auto& self, auto field)
    {
        field("status", self.statuses);
        field("order", self.order);
        field("after", self.after);
        field("limit", self.limit);
        field("mine", self.mine);
    }
};

/// `Written` exists once an action is executed, and differs from `Previewed` in what is set when run.
enum class ChangeSet { Previewed, Written };

constexpr auto enumNames(ChangeSet /*tag*/)
{
    return std::array{"previewed", "written"};
}

struct ListChanges
{
    static constexpr auto name = "list_changes";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<RowChange>;

    ActionId id;
    ChangeSet set = ChangeSet::Previewed;
    Cursor after;
    int limit = maxPageSize;
    bool unusual = false; ///< Only the rows that fit no pattern.
    bool narrow = false;  ///< An update has only its key and the columns that change.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("set", self.set);
        field("after", self.after);
        field("limit", self.limit);
        field("unusual", self.unusual);
        field("narrow", self.narrow);
    }
};

/// Asks for the whole of one row, by its place among all of them, from 0.
inline ListChanges changeAt(const ActionId& id, ChangeSet set, qint64 index)
{
    return {.id = id, .set = set, .after = index, .limit = 1};
}

constexpr const char* listName(const TableTally* /*tag*/)
{
    return "tables";
}
constexpr const char* listName(const Overlap* /*tag*/)
{
    return "overlaps";
}

struct ChangeTally : Page<TableTally>
{
    std::vector<Pattern> patterns;

    static void fields(auto& self, auto field)
    {
        Page::fields(self, field);
        field("patterns", self.patterns);
    }
};

/// Not for the agent role, which could learn from it whether a hidden value changes. A member's is made from the rows
/// that they see.
struct TallyChanges
{
    static constexpr auto name = "tally_changes";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = ChangeTally;

    ActionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Oldest first.
struct ListOverlaps
{
    static constexpr auto name = "list_overlaps";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<Overlap>;

    ActionId action; ///< Only this one, if it is given.
    Cursor after;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("after", self.after);
    }
};

} // namespace belay
