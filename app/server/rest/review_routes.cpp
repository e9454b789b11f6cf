#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {

std::vector<Route> reviewRoutes()
{
    constexpr auto group = "Actions";
    return {
        about<TallyChanges>({.method = "GET",
                             .path = "/actions/{id}/tally",
                             .group = group,
                             .summary = "Count an action's changes by table and column",
                             .replies = {{200, "Every table.", schemaOf<Page<TableTally>>()}},
                             .run = handlers::query<TallyChanges>}),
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
