#pragma once

/// What a client can read of the workspace as a whole.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/protocol/update.h"
#include "models/records/actor.h"
#include "models/records/agent_info.h"
#include "models/records/analytics.h"
#include "models/records/dashboard.h"
#include "models/records/statistics.h"

namespace belay {

constexpr const char* listName(const AccessToken* /*tag*/)
{
    return "tokens";
}

constexpr const char* listName(const AgentInfo* /*tag*/)
{
    return "agents";
}

constexpr const char* listName(const Dashboard* /*tag*/)
{
    return "dashboards";
}

constexpr const char* listName(const Memory* /*tag*/)
{
    return "memories";
}

constexpr const char* listName(const SessionTally* /*tag*/)
{
    return "sessions";
}

struct WorkspaceInfo
{
    QString name;
    QStringList sources;
    QString model; ///< The default agent's model; empty if it has none.
    bool offline = false;
    QStringList examplePrompts;
    Actor you;
    Overview overview;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("sources", self.sources);
        field("model", self.model);
        field("offline", self.offline);
        field("example_prompts", self.examplePrompts);
        field("you", self.you);
        field("overview", self.overview);
    }
};

struct GetWorkspace
{
    static constexpr auto name = "get_workspace";
    static constexpr auto permission = Permission::ReadActions;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = WorkspaceInfo;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// All of them, in one page.
struct ListTokens
{
    static constexpr auto name = "list_tokens";
    static constexpr auto permission = Permission::Administer;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<AccessToken>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// The registered agents and those with a file, in one page.
struct ListAgents
{
    static constexpr auto name = "list_agents";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<AgentInfo>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// Any valid name has an agent, if only a default one.
struct GetAgent
{
    static constexpr auto name = "get_agent";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = AgentInfo;

    QString agent;

    static void fields(auto& self, auto field) { field("agent", self.agent); }
};

/// Newest first.
struct ListMemories
{
    static constexpr auto name = "list_memories";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<Memory>;

    QString agent;
    Cursor after;
    int limit = defaultPageSize;
    std::optional<QString> privateTo; ///< Only those that have this Memory::privateTo. Clients do not send it.

    static void fields(auto& self, auto field)
    {
        field("agent", self.agent);
        field("after", self.after);
        field("limit", self.limit);
    }
};

/// Newest first, without data.
struct ListDashboards
{
    static constexpr auto name = "list_dashboards";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Page<Dashboard>;

    Cursor after;
    int limit = defaultPageSize;

    static void fields(auto& self, auto field)
    {
        field("after", self.after);
        field("limit", self.limit);
    }
};

/// Over the sessions of one channel, or over all.
struct GetStatistics
{
    static constexpr auto name = "get_statistics";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Statistics;

    QString channel;

    static void fields(auto& self, auto field) { field("channel", self.channel); }
};

/// Newest first.
struct ListTallies
{
    static constexpr auto name = "list_tallies";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<SessionTally>;

    QString channel;
    Cursor after;

    static void fields(auto& self, auto field)
    {
        field("channel", self.channel);
        field("after", self.after);
    }
};

struct GetAnalytics
{
    static constexpr auto name = "get_analytics";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Analytics;

    SessionId session; ///< Empty for the whole workspace.

    static void fields(auto& self, auto field) { field("session", self.session); }
};

} // namespace belay
