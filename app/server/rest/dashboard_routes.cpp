#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/live_dashboard.h"

namespace belay {
namespace {

constexpr auto dashboardsGroup = "Dashboards";
constexpr RouteParameter revisionParameter{"revision", "An earlier revision, counted from 1."};
constexpr RouteParameter filterParameter{"filter", "As in `filter.since=2026-07-01`. An empty value means any."};

Json widgetDataSchema()
{
    Json data = schemaOf<WidgetData>();
    const Json cell = {{"type", {"string", "number", "object", "null"}}};
    data["properties"]["rows"] = schema::listOf(schema::listOf(cell));
    return data;
}

Json liveDashboardSchema()
{
    Json dashboard = schemaOf<Dashboard>();
    Json& widget = dashboard["properties"]["widgets"]["items"];
    const Json data = widgetDataSchema();
    for (const auto& property : data["properties"].items())
        schema::addProperty(widget, property.key().c_str(), property.value());
    schema::addProperty(widget, "error", schema::orNull(schemaOf<Error>()));
    schema::addProperty(dashboard["properties"]["filters"]["items"], "value", schema::ofType("string"));
    return dashboard;
}

void getLiveDashboard(RestCall& call)
{
    if (const std::optional query = call.read<ReadWidget>()) {
        readLiveDashboard(
            *call.connection, {query->id, query->revision}, &call,
            [&call](const Result<LiveDashboard>& live) {
                return live ? call.reply(200, dashboardAsJson(*live)) : call.fail(live.error());
            },
            query->filter);
    }
}

void saveDashboardFromBody(RestCall& call)
{
    const Result<Json> spec = parseJson(call.body);
    if (!spec)
        return call.exchange.respond(http::errorResponse(400, spec.error()));
    const SaveDashboard save{{stringIn(member(call.arguments, "id"))}, *spec};
    call.judgesContent = true;
    call.connection->submit(call.commandId, save, call.replying(save.id.isEmpty() ? 201 : 200));
}

Route takingSpec(Route route)
{
    route.group = dashboardsGroup;
    route.parameters = {{"title", "At most 200 characters.", true},
                        {"filters", "At most 8, each with a `name` and a `type`."},
                        {"widgets", "From 1 to 24, each a `stat`, a `table` or a `chart`, with its `query`.", true}};
    route.replies.push_back({400, "The body is not JSON."});
    route.replies.push_back({422, "The spec has a mistake. The message starts with its path."});
    route.run = saveDashboardFromBody;
    route.readsOwnInput = true;
    route = about<SaveDashboard>(std::move(route));
    route.argumentSchema["properties"].update({{"title", schema::ofType("string")},
                                               {"filters", schema::listOf(schema::ofType("object"))},
                                               {"widgets", schema::listOf(schema::ofType("object"))}});
    return route;
}

} // namespace

std::vector<Route> dashboardRoutes()
{
    return {
        takingSpec({.method = "POST",
                    .path = "/dashboards",
                    .summary = "Publish a dashboard",
                    .description = "The body is its spec.",
                    .replies = {{201, "The dashboard, without data.", schemaOf<Dashboard>()}}}),
        about<ListDashboards>({.method = "GET",
                               .path = "/dashboards",
                               .group = dashboardsGroup,
                               .summary = "List dashboards",
                               .parameters = {afterParameter, limitParameter},
                               .replies = {{200, "A page, newest first, without data.", schemaOf<Page<Dashboard>>()}},
                               .run = handlers::query<ListDashboards>}),
        about<ReadWidget>({.method = "GET",
                           .path = "/dashboards/{id}",
                           .group = dashboardsGroup,
                           .summary = "Get a dashboard with its current data",
                           .description = "A widget whose query fails has an `error` and no rows.",
                           .parameters = {revisionParameter, filterParameter},
                           .replies = {{200, "Each row is a list of cells.", liveDashboardSchema()}},
                           .run = getLiveDashboard}),
        about<ReadWidget>({.method = "GET",
                           .path = "/dashboards/{id}/widgets/{index}",
                           .group = dashboardsGroup,
                           .summary = "Get one widget's current data",
                           .description = "Widgets are counted from 0.",
                           .parameters = {revisionParameter, filterParameter},
                           .replies = {{200, "At most 10,000 rows.", widgetDataSchema()}},
                           .run = handlers::query<ReadWidget>}),
        takingSpec({.method = "PUT",
                    .path = "/dashboards/{id}",
                    .summary = "Revise a dashboard",
                    .description = "The body is its whole spec. Earlier revisions are kept.",
                    .replies = {{200, "The new revision, without data.", schemaOf<Dashboard>()},
                                {404, "There is no such dashboard."}}}),
        about<DeleteDashboard>({.method = "DELETE",
                                .path = "/dashboards/{id}",
                                .group = dashboardsGroup,
                                .summary = "Delete a dashboard",
                                .replies = {{200, "What was deleted.", schemaOf<Dashboard>()}},
                                .run = handlers::command<DeleteDashboard>}),
        about<GetAnalytics>({.method = "GET",
                             .path = "/analytics",
                             .group = dashboardsGroup,
                             .summary = "Get figures about the agents' work",
                             .parameters = {{"session", "Only this session's."}},
                             .replies = {{200, "Turns, messages, tools, tokens and decisions.", schemaOf<Analytics>()}},
                             .run = handlers::query<GetAnalytics>}),
    };
}

} // namespace belay
