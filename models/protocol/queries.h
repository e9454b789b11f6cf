#pragma once

/// Everything that a client can read. Each query states its name on the wire, the permission that it needs, who
/// answers it and the type of its reply.

#include "models/base/large_variant.h"
#include "models/protocol/action_queries.h"
#include "models/protocol/audit_queries.h"
#include "models/protocol/automation_requests.h"
#include "models/protocol/dashboard_requests.h"
#include "models/protocol/discussion_requests.h"
#include "models/protocol/import_requests.h"
#include "models/protocol/session_queries.h"
#include "models/protocol/settings_requests.h"
#include "models/protocol/slack_requests.h"
#include "models/protocol/source_queries.h"
#include "models/protocol/team_requests.h"
#include "models/protocol/tool_queries.h"
#include "models/protocol/tower_queries.h"
#include "models/protocol/workspace_queries.h"

#include <variant>

namespace belay {

using Queries = std::variant<GetWorkspace, GetSession, ListSessions, ListMessages, ReadMessage, GetAction, ListActions,
                             ListChanges, ListEvents, VerifyAudit, ListTokens, ListAgents, GetAgent, ListMemories,
                             GetStatistics, ListTallies, ListWrites, SearchMessages, OutlineCatalog, BrowseObjects,
                             PlanImport, GetSettings, TrySettings, GetTower, LeaveTower, GetReadOnlyLink, GetTowerLink,
                             PairPhone, ListTools, ListToolServers, ListRules, TryRule, GetCall, TallyChanges,
                             ListOverlaps, TraceAction, SearchActions, DescribeSource, QuerySource, ListDashboards,
                             GetDashboard, ReadWidget, GetAnalytics, ListAutomations, ListSlackLinks, ListSlackPosts>;
using Query = LargeVariant<Queries>;
extern template struct LargeVariant<Queries>;

template<class Q>
concept WorkerQuery = Q::answerer == Answerer::Workers;
template<class Q>
concept TowerQuery = Q::answerer == Answerer::Host;

} // namespace belay
