#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/replies.h"
#include "models/presentation/csv.h"

namespace belay {
namespace {

void replyWithRowsAsCsv(RestCall& call)
{
    const std::optional asked = call.read<ListChanges>();
    if (!asked)
        return;
    call.connection->query(
        GetAction{asked->id}, &call, [&call, unusual = asked->unusual](const Result<Action>& action) {
            if (!action)
                return call.fail(action.error());
            ListChanges query = changesOf(*action);
            query.unusual = unusual;
            query.narrow = true;
            queryAll(*call.connection, query, &call, [&call, set = query.set](const Result<RowChanges>& rows) {
                if (!rows)
                    return call.fail(rows.error());
                call.exchange.respond({.contentType = "text/csv; charset=utf-8", .body = csvOf(*rows, set)});
            });
        });
}

} // namespace

std::vector<Route> reviewRoutes()
{
    constexpr auto group = "Actions";
    return {
        about<TallyChanges>(
            {.method = "GET",
             .path = "/actions/{id}/tally",
             .group = group,
             .summary = "Count an action's changes by table and column, and find their patterns",
             .replies = {{200, "Every table, and each column that has a pattern.", schemaOf<ChangeTally>()}},
             .run = handlers::query<TallyChanges>}),
        about<ListChanges>({.method = "GET",
                            .path = "/actions/{id}/export",
                            .group = group,
                            .summary = "Export an action's changes as CSV",
                            .parameters = {{"unusual", "Only the rows that fit no pattern."}},
                            .replies = {{200, "A header, and a line for each row.", nullptr, "text/csv"}},
                            .run = replyWithRowsAsCsv}),
        about<ListOverlaps>({.method = "GET",
                             .path = "/overlaps",
                             .group = group,
                             .summary = "List the open actions that touch the same rows",
                             .description = "Each has the number of rows that it shares, and up to 10 of the others.",
                             .parameters = {{"action", "Only this one."}, afterParameter},
                             .replies = {{200, "A page, oldest first.", schemaOf<Page<Overlap>>()}},
                             .run = handlers::query<ListOverlaps>}),
    };
}

} // namespace belay
