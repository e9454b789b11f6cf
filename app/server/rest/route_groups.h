#pragma once

/// The parts of the route table that have files of their own.

#include "app/server/rest/routes.h"
#include "app/server/rest/schema.h"

namespace belay {

constexpr RouteParameter afterParameter{"after", "The previous page's `next`."};
constexpr RouteParameter limitParameter{"limit", "The most items on the page."};
constexpr RouteParameter orderParameter{"order", "Which come first."};

/// Takes the permission and the arguments' types from the command or query that the route is about.
template<class Request>
Route about(Route route)
{
    route.permission = Request::permission;
    route.argumentSchema = schemaOf<Request>();
    return route;
}

/// An action with its changes, as `handlers::replyWithAction` gives it.
Json actionSchema();

/// `parameters`, followed by those of an `AuditFilter`.
std::vector<RouteParameter> withAuditFilter(std::vector<RouteParameter> parameters);

std::vector<Route> controlRoutes();
std::vector<Route> gameRoutes();
std::vector<Route> archiveRoutes();
std::vector<Route> agentRoutes();
std::vector<Route> ruleRoutes();
std::vector<Route> mcpRoutes();
std::vector<Route> ontologyRoutes();
std::vector<Route> reviewRoutes();
std::vector<Route> discussionRoutes();
std::vector<Route> inboxRoutes();
std::vector<Route> signInRoutes();
std::vector<Route> importRoutes();
std::vector<Route> dashboardRoutes();
std::vector<Route> automationRoutes();
std::vector<Route> slackRoutes();

} // namespace belay
