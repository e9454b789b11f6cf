#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/importing.h"

namespace belay {
namespace {

void proposeImport(RestCall& call)
{
    const std::optional request = call.read<PlanImport>();
    if (!request)
        return;
    call.judgesContent = true;
    call.connection->query(*request, &call, [&call](const Result<ImportPlan>& plan) {
        if (!plan)
            return call.fail(plan.error());
        if (!plan->proposal)
            return call.fail(refusalOf(*plan, [](const QString& key) { return QString("See \"%1\".").arg(key); }));
        call.submit(*plan->proposal, [&call](const Json& action) { handlers::replyWithAction(call, 201, action); });
    });
}

} // namespace

std::vector<Route> importRoutes()
{
    const std::vector<RouteParameter> parameters{
        {"table", "The table to change.", true},
        {"content", "The CSV, TSV or xlsx file, in Base64.", true},
        {"file", "Its name, for the card."},
        {"source", "Needed if there are several."},
        {"key", "The columns to match rows by. By default the primary key."},
        {"insert", "Also add the rows that the table lacks."},
        {"columns", "A field for each heading that is not to be matched by name. An empty one leaves it out."},
        {"dates", "Where the file leaves their order open."},
        {"decimal", "Where the file leaves the mark open."},
        {"sheet", "Of a workbook."},
        {"encoding", "Of a text, if the wrong one is detected."}};
    return {about<PlanImport>({.method = "POST",
                               .path = "/imports",
                               .group = "Actions",
                               .summary = "Propose a spreadsheet's rows",
                               .parameters = parameters,
                               .replies = {{201, "The proposal.", actionSchema()},
                                           {422, "The message names each line that is wrong or ambiguous."}},
                               .run = proposeImport}),
            about<PlanImport>({.method = "POST",
                               .path = "/imports/plan",
                               .group = "Actions",
                               .summary = "See how a spreadsheet would be read, and propose nothing",
                               .parameters = parameters,
                               .replies = {{200, "Its columns, counts and problems.", schemaOf<ImportPlan>()},
                                           {404, "There is no such table."}},
                               .run = handlers::query<PlanImport>})};
}

} // namespace belay
