#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {
namespace {

void querySource(RestCall& call)
{
    Json query = call.arguments;
    query.erase("source");
    call.connection->fetch(QuerySource{stringIn(member(call.arguments, "source")), query}, call.replying(200));
}

Route describeRoute(const QString& base)
{
    return about<DescribeSource>(
        {.method = "POST",
         .path = base + "/describe",
         .group = "Ontology",
         .summary = "Describe a source",
         .description = "With the next route, it lets another Belay use this one as a source. "
                        "Hidden columns are left out for every role.",
         .replies = {{200, "Its types and links.", schema::ofType("object")}, {404, "There is no such source."}},
         .run = handlers::query<DescribeSource>});
}

Route queryRoute(const QString& base)
{
    Route route = about<QuerySource>(
        {.method = "POST",
         .path = base + "/query",
         .group = "Ontology",
         .summary = "Query a source's objects",
         .parameters = {{"type", "An object type.", true},
                        {"fields", "All of them by default."},
                        {"where", "Each `{field, op, value}`."},
                        {"group_by", "Fields."},
                        {"aggregates", "Each `{fn, field, as}`."},
                        {"order_by", "Each `{field, direction}`."},
                        {"limit", "The most rows."}},
         .replies = {{200, "`columns` and `rows`. `cut` is true past 10,001 rows or 16 MiB.", schema::ofType("object")},
                     {404, "There is no such source or type."}},
         .run = querySource});
    Json& properties = route.argumentSchema["properties"];
    properties["type"] = schema::ofType("string");
    properties["limit"] = schema::ofType("integer");
    properties["fields"] = properties["group_by"] = schema::listOf(schema::ofType("string"));
    properties["where"] = properties["aggregates"] = properties["order_by"] = schema::listOf(schema::ofType("object"));
    return route;
}

} // namespace

std::vector<Route> ontologyRoutes()
{
    const QString named = "/sources/{source}/ontology";
    return {describeRoute("/ontology"), queryRoute("/ontology"), describeRoute(named), queryRoute(named)};
}

} // namespace belay
