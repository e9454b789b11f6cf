#pragma once

/// Reading about tools, their servers, their rules and guests' calls.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/records/action.h"
#include "models/records/actor.h"
#include "models/records/message.h"
#include "models/records/rule.h"
#include "models/records/tool_server_info.h"

namespace belay {

constexpr const char* listName(const ToolServerInfo* /*tag*/)
{
    return "tool_servers";
}
constexpr const char* listName(const ToolSpec* /*tag*/)
{
    return "tools";
}
constexpr const char* listName(const Rule* /*tag*/)
{
    return "rules";
}

/// All of them, in one page. `Update::toolsChanged` says when to read again.
struct ListToolServers
{
    static constexpr auto name = "list_tool_servers";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = Page<ToolServerInfo>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// What an MCP client may call.
struct ListTools
{
    static constexpr auto name = "list_tools";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = Page<ToolSpec>;

    Cursor after;

    static void fields(auto& self, auto field) { field("after", self.after); }
};

/// Those of `belay.json`, then the others that have not expired, in one page.
struct ListRules
{
    static constexpr auto name = "list_rules";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<Rule>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

struct CallState
{
    bool done = false;
    bool kept = false;            ///< Its result is kept for a retry until it is collected.
    std::optional<Action> action; ///< Its card, if it has one.
    /// A page of the JSON of an MCP tool result. While an action is open, that describes the action.
    QString result;
    Cursor next;

    static void fields(auto& self, auto field)
    {
        field("done", self.done);
        field("kept", self.kept);
        field("action", self.action);
        field("result", self.result);
        field("next", self.next);
    }
};

/// A call of one of the asker's own guests.
struct GetCall
{
    static constexpr auto name = "get_call";
    static constexpr auto permission = Permission::Propose;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = CallState;

    SessionId id;
    QString call;
    Cursor after;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("call", self.call);
        field("after", self.after);
    }
};

} // namespace belay
