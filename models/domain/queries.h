#pragma once

/// Everything that a client can read.

#include "models/domain/actor.h"
#include "models/domain/agent_info.h"
#include "models/domain/analytics.h"
#include "models/domain/browsing.h"
#include "models/domain/dashboard_requests.h"
#include "models/domain/findings.h"
#include "models/domain/review.h"
#include "models/domain/source_queries.h"
#include "models/domain/statistics.h"
#include "models/domain/tool_queries.h"
#include "models/domain/tower.h"
#include "models/domain/update.h"

#include <variant>

namespace belay {

enum class Order { OldestFirst, NewestFirst };

constexpr auto enumNames(Order /*tag*/)
{
    return std::array{"oldest", "newest"};
}

constexpr const char* listName(const Session* /*tag*/)
{
    return "sessions";
}
constexpr const char* listName(const Action* /*tag*/)
{
    return "actions";
}
constexpr const char* listName(const RowChange* /*tag*/)
{
    return "changes";
}
constexpr const char* listName(const Message* /*tag*/)
{
    return "messages";
}
constexpr const char* listName(const Event* /*tag*/)
{
    return "events";
}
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
    using Reply = WorkspaceInfo;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

struct GetSession
{
    static constexpr auto name = "get_session";
    static constexpr auto permission = Permission::Read;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Newest first.
struct ListSessions
{
    static constexpr auto name = "list_sessions";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<Session>;

    Cursor after;
    int limit = defaultPageSize;
    /// Only sessions that are running or paused, or that changed at or after this time.
    std::optional<Timestamp> activeSince;
    QString channel;

    static void fields(auto& self, auto field)
    {
        field("after", self.after);
        field("active_since", self.activeSince);
        field("channel", self.channel);
        field("limit", self.limit);
    }
};

struct ListMessages
{
    static constexpr auto name = "list_messages";
    static constexpr auto permission = Permission::Read;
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
    static constexpr auto permission = Permission::Read;
    using Reply = Page<SearchHit>;

    QString text; ///< Words, or phrases in double quotes. A message must hold them all, in any case.
    Cursor after;
    int limit = defaultPageSize;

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
    static constexpr auto permission = Permission::Read;
    using Reply = TextPage;

    qint64 seq = 0;
    Cursor after;

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("after", self.after);
    }
};

struct GetAction
{
    static constexpr auto name = "get_action";
    static constexpr auto permission = Permission::ReadActions;
    using Reply = Action;

    ActionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

struct ListActions
{
    static constexpr auto name = "list_actions";
    static constexpr auto permission = Permission::ReadActions;
    using Reply = Page<Action>;

    std::vector<ActionStatus> statuses; ///< Any of these; none means all.
    Order order = Order::NewestFirst;
    Cursor after;
    int limit = defaultPageSize;

    static void fields(auto& self, auto field)
    {
        field("status", self.statuses);
        field("order", self.order);
        field("after", self.after);
        field("limit", self.limit);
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
    using Reply = Page<RowChange>;

    ActionId id;
    ChangeSet set = ChangeSet::Previewed;
    Cursor after;
    int limit = maxPageSize;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("set", self.set);
        field("after", self.after);
        field("limit", self.limit);
    }
};

struct ListEvents
{
    static constexpr auto name = "list_events";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<Event>;

    ActionId action;
    SessionId session;
    QString text; ///< Part of the type (with spaces for underscores), actor, summary or an id, in any case.
    Severity minSeverity = Severity::Info;
    Order order = Order::OldestFirst;
    Cursor after; ///< An event's `seq`.
    int limit = defaultPageSize;
    AuditFilter filter;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("session", self.session);
        field("text", self.text);
        field("severity", self.minSeverity);
        AuditFilter::fields(self.filter, field);
        field("order", self.order);
        field("after", self.after);
        field("limit", self.limit);
    }
};

/// Newest first. The filter's actor may have proposed or approved.
struct ListWrites
{
    static constexpr auto name = "list_writes";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<RowWrite>;

    AuditFilter filter;
    Cursor after;
    int limit = defaultPageSize;

    static void fields(auto& self, auto field)
    {
        AuditFilter::fields(self.filter, field);
        field("after", self.after);
        field("limit", self.limit);
    }
};

struct AuditReport
{
    bool ok = false;
    qint64 events = 0; ///< How many were found intact.
    QString head;      ///< The hash of the last of those.
    QString problem;

    static void fields(auto& self, auto field)
    {
        field("ok", self.ok);
        field("events", self.events);
        field("head", self.head);
        field("problem", self.problem);
    }
};

/// Recomputes the chain, and the digests of the rows that it names.
struct VerifyAudit
{
    static constexpr auto name = "verify_audit";
    static constexpr auto permission = Permission::Read;
    using Reply = AuditReport;

    QString head; ///< A head noted earlier, which must still be in the chain. This exposes a rewritten or cut one.

    static void fields(auto& self, auto field) { field("head", self.head); }
};

/// All of them, in one page.
struct ListTokens
{
    static constexpr auto name = "list_tokens";
    static constexpr auto permission = Permission::Administer;
    using Reply = Page<AccessToken>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// The registered agents and those with a file, in one page.
struct ListAgents
{
    static constexpr auto name = "list_agents";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<AgentInfo>;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// Any valid name has an agent, if only a default one.
struct GetAgent
{
    static constexpr auto name = "get_agent";
    static constexpr auto permission = Permission::Read;
    using Reply = AgentInfo;

    QString agent;

    static void fields(auto& self, auto field) { field("agent", self.agent); }
};

/// Newest first.
struct ListMemories
{
    static constexpr auto name = "list_memories";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<Memory>;

    QString agent;
    Cursor after;
    int limit = defaultPageSize;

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
    static constexpr auto permission = Permission::Read;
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
    using Reply = Statistics;

    QString channel;

    static void fields(auto& self, auto field) { field("channel", self.channel); }
};

/// Newest first.
struct ListTallies
{
    static constexpr auto name = "list_tallies";
    static constexpr auto permission = Permission::Read;
    using Reply = Page<SessionTally>;

    QString channel;
    Cursor after;

    static void fields(auto& self, auto field)
    {
        field("channel", self.channel);
        field("after", self.after);
    }
};

using Query =
    std::variant<GetWorkspace, GetSession, ListSessions, ListMessages, ReadMessage, GetAction, ListActions, ListChanges,
                 ListEvents, VerifyAudit, ListTokens, ListAgents, GetAgent, ListMemories, GetStatistics, ListTallies,
                 ListWrites, SearchMessages, OutlineCatalog, BrowseObjects, GetTower, LeaveTower, GetReadOnlyLink,
                 GetTowerLink, ListTools, ListToolServers, ListRules, GetCall, TallyChanges, ListOverlaps,
                 DescribeSource, QuerySource, ListDashboards, GetDashboard, ReadWidget, GetAnalytics>;

/// These wait on a source or a tool server, so the engine hands them to its workers.
template<class Q>
concept WorkerQuery = Q::forWorkers;

} // namespace belay
