#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/records/automation_plan.h"

namespace belay {
namespace {

constexpr auto automationsGroup = "Automations";

QString automationIn(const RestCall& call)
{
    return stringIn(member(call.arguments, "name"));
}

void runWithBody(RestCall& call)
{
    const RunAutomation run{automationIn(call), QString::fromUtf8(call.body)};
    call.connection->submit(call.commandId, run, [&call](const Result<Json>& session) {
        // A sender knows by this status to try again later.
        if (!session && session.error().code == ErrorCode::LimitExceeded && call.body.size() <= maxHookBody)
            return call.exchange.respond(http::errorResponse(429, session.error()));
        call.replying(201)(session);
    });
}

void saveAutomationFromBody(RestCall& call)
{
    const Result<Json> definition = parseJson(call.body);
    if (!definition)
        return call.exchange.respond(http::errorResponse(400, definition.error()));
    call.judgesContent = true;
    call.connection->submit(call.commandId, SaveAutomation{automationIn(call), *definition}, call.replying(200));
}

/// Those of the automation that the path names, or else the reports.
void listRunsOrReports(RestCall& call)
{
    if (std::optional query = call.read<ListSessions>()) {
        query->reportsOnly = automationIn(call).isEmpty();
        query->channel = query->reportsOnly ? QString() : automationActor(automationIn(call));
        call.connection->fetch(*query, call.replying(200));
    }
}

Route listingRuns(Route route)
{
    route.method = "GET";
    route.group = automationsGroup;
    route.parameters = {afterParameter, limitParameter};
    route.replies = {
        {200, "A page of sessions, newest first. A report is its session's `answer`.", schemaOf<Page<Session>>()}};
    route.run = listRunsOrReports;
    route = about<ListSessions>(std::move(route));
    route.permission = ListAutomations::permission;
    route.argumentSchema["properties"]["name"] = schema::ofType("string");
    return route;
}

} // namespace

std::vector<Route> automationRoutes()
{
    return {
        about<ListAutomations>({.method = "GET",
                                .path = "/automations",
                                .group = automationsGroup,
                                .summary = "List automations",
                                .parameters = {afterParameter},
                                .replies = {{200, "A page, by name.", schemaOf<Page<Automation>>()}},
                                .run = handlers::query<ListAutomations>}),
        about<RunAutomation>(
            {.method = "POST",
             .path = "/automations/{name}/run",
             .group = automationsGroup,
             .summary = "Run an automation",
             .description = "The body is any JSON or text of up to 256 KiB, and reaches the model as "
                            "data from outside. A token with the role hook runs only its own.",
             .replies = {{201, "The run's session. A hook's may wait behind an earlier one.", schemaOf<Session>()},
                         {400, "A step takes parameters from the body, which lacks them."},
                         {404, "There is no such automation."},
                         {422, "The body is too large."},
                         {409, "It is held or paused, or is no hook and still running."},
                         {429, "It has had its runs for this hour."}},
             .run = runWithBody,
             .readsOwnInput = true}),
        about<PauseAutomation>(
            {.method = "POST",
             .path = "/automations/{name}/pause",
             .group = automationsGroup,
             .summary = "Pause an automation",
             .description = "A run that is under way goes on.",
             .replies = {{200, "The automation.", schemaOf<Automation>()}, {409, "It is paused already."}},
             .run = handlers::command<PauseAutomation>}),
        about<ResumeAutomation>(
            {.method = "POST",
             .path = "/automations/{name}/resume",
             .group = automationsGroup,
             .summary = "Resume an automation",
             .replies = {{200, "The automation.", schemaOf<Automation>()}, {409, "It is not paused."}},
             .run = handlers::command<ResumeAutomation>}),
        about<SaveAutomation>({.method = "PUT",
                               .path = "/automations/{name}",
                               .group = automationsGroup,
                               .summary = "Make or replace an automation",
                               .description = "The body is its definition, which is written to `belay.json`.",
                               .replies = {{200, "It is saved.", schemaOf<Done>()},
                                           {400, "The body is not JSON."},
                                           {422, "The definition has a mistake. The message starts with its path."}},
                               .run = saveAutomationFromBody,
                               .readsOwnInput = true}),
        about<DeleteAutomation>({.method = "DELETE",
                                 .path = "/automations/{name}",
                                 .group = automationsGroup,
                                 .summary = "Delete an automation",
                                 .replies = {{200, "It is gone from `belay.json`. Its runs stay.", schemaOf<Done>()}},
                                 .run = handlers::command<DeleteAutomation>}),
        listingRuns({.path = "/automations/{name}/runs", .summary = "List an automation's runs"}),
        listingRuns({.path = "/reports", .summary = "List the reports in the inbox"}),
        about<DismissReport>({.method = "DELETE",
                              .path = "/reports/{id}",
                              .group = automationsGroup,
                              .summary = "Take a report out of the inbox",
                              .replies = {{200, "Its session, which stays.", schemaOf<Session>()}},
                              .run = handlers::command<DismissReport>}),
    };
}

} // namespace belay
