#pragma once

/// Everything that a client can read.

#include "models/domain/action_queries.h"
#include "models/domain/analytics.h"
#include "models/domain/audit_queries.h"
#include "models/domain/browsing.h"
#include "models/domain/dashboard_requests.h"
#include "models/domain/review.h"
#include "models/domain/session_queries.h"
#include "models/domain/source_queries.h"
#include "models/domain/tool_queries.h"
#include "models/domain/tower.h"
#include "models/domain/workspace_queries.h"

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
