#pragma once

/// Everything that a client can read.

#include "models/protocol/action_queries.h"
#include "models/protocol/analytics.h"
#include "models/protocol/audit_queries.h"
#include "models/protocol/browsing.h"
#include "models/protocol/dashboard_requests.h"
#include "models/protocol/session_queries.h"
#include "models/protocol/source_queries.h"
#include "models/protocol/tool_queries.h"
#include "models/protocol/tower.h"
#include "models/protocol/workspace_queries.h"
#include "models/records/review.h"

#include <variant>

namespace belay {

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
