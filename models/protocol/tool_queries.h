#pragma once

/// Reading about tools, their servers, their rules and guests' calls.

#include "models/base/page.h"
#include "models/records/action.h"
#include "models/records/actor.h"
#include "models/records/message.h"
#include "models/records/rule.h"

namespace belay {

enum class ToolServerState { Stopped, Starting, Ready, Failed };

constexpr auto enumNames(ToolServerState /*tag*/)
{
    return std::array{"stopped", "starting", "ready", "failed"};
}

struct ToolOutline
{
    QString name;
    QString description;   ///< Its start.
    bool readOnly = false; ///< The server's own claim.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("description", self.description);
        field("read_only", self.readOnly);
    }
};

/// One entry under `mcpServers`, as it is now.
struct ToolServerInfo
{
    QString name;
    QString location; ///< Its program or its host, never a secret.
    ToolServerState state = ToolServerState::Stopped;
    QString problem;
    QString revision; ///< Of MCP.
    bool trusted = false;
    int restarts = 0;
    std::vector<ToolOutline> tools;
    QString log; ///< The end of its stderr. Only for those who may operate.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("location", self.location);
        field("state", self.state);
        field("problem", self.problem);
        field("revision", self.revision);
        field("trusted", self.trusted);
        field("restarts", self.restarts);
        field("tools", self.tools);
        field("stderr", self.log);
    }
};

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
    static constexpr bool forWorkers = true;
    using Reply = Page<ToolServerInfo>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// What an MCP client may call.
struct ListTools
{
    static constexpr auto name = "list_tools";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr bool forWorkers = true;
    using Reply = Page<ToolSpec>;

    Cursor after;

    static void fields(auto& self, auto field) { field("after", self.after); }
};

/// Those of `belay.json`, then the others that have not expired, in one page.
struct ListRules
{
    static constexpr auto name = "list_rules";
    static constexpr auto permission = Permission::Read;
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
