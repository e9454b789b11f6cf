#include "app/server/rest/open_api.h"

#include "app/platform/http/browser.h"
#include "app/platform/remote/wire.h"
#include "app/server/rest/routes.h"
#include "app/server/rest/schema.h"

namespace belay {
namespace {

/// Moves each schema that has a title to `named`, and leaves a reference.
Json byReference(Json schema, Json& named)
{
    if (schema.contains("items"))
        schema["items"] = byReference(schema["items"], named);
    if (schema.contains("properties")) {
        for (Json& property : schema["properties"])
            property = byReference(property, named);
    }
    const QString title = stringIn(member(schema, "title"));
    if (title.isEmpty())
        return schema;
    named[title.toStdString()] = std::move(schema);
    return {{"$ref", "#/components/schemas/" + title}};
}

Json jsonContent(Json schema)
{
    return {{"application/json", {{"schema", std::move(schema)}}}};
}

Json describeReply(const Route& route, const RouteReply& reply, Json& named)
{
    Json described{{"description", reply.description}};
    if (reply.status >= 400 && reply.schema.is_null()) {
        Json failure{{"type", "object"}, {"title", "Failure"}};
        schema::addProperty(failure, "error", schemaOf<Error>());
        described["content"] = jsonContent(byReference(failure, named));
    } else if (!reply.schema.is_null()) {
        described["content"] = jsonContent(byReference(reply.schema, named));
    } else if (!route.isWebSocket()) {
        described["content"][reply.textType]["schema"] = schema::ofType("string");
    }
    return described;
}

std::vector<RouteReply> withUsualFailures(const Route& route)
{
    std::vector<RouteReply> replies = route.replies;
    if (!route.permission)
        return replies;
    if (!route.readsOwnInput)
        replies.push_back({400, "The request is malformed. The message names the key at fault."});
    replies.push_back({401, "No token, or a wrong one."});
    replies.push_back({403, "The token's role may not do this."});
    if (!route.pathArguments().isEmpty() && !route.readsOwnInput)
        replies.push_back({404, "There is no such record."});
    return replies;
}

Json describeParameters(const Route& route)
{
    Json parameters = Json::array();
    for (const QString& name : route.pathArguments())
        parameters.push_back(
            {{"name", name}, {"in", "path"}, {"required", true}, {"schema", route.schemaOfArgument(name)}});
    if (route.method != "GET") {
        parameters.push_back({{"name", "Idempotency-Key"},
                              {"in", "header"},
                              {"description", "A request sent again with the same key takes effect once."},
                              {"schema", schema::ofType("string")}});
    }
    if (route.takesBody())
        return parameters;
    for (const RouteParameter& parameter : route.parameters) {
        parameters.push_back({{"name", parameter.name},
                              {"in", "query"},
                              {"required", parameter.required},
                              {"description", parameter.description},
                              {"schema", route.schemaOfArgument(parameter.name)}});
    }
    return parameters;
}

Json describeBody(const Route& route)
{
    Json body{{"type", "object"}, {"additionalProperties", route.loopbackCaller != nullptr}};
    for (const RouteParameter& parameter : route.parameters) {
        Json& property = body["properties"][parameter.name] = route.schemaOfArgument(parameter.name);
        property["description"] = parameter.description;
        if (parameter.required)
            body["required"].push_back(parameter.name);
    }
    const char* type = route.isPage ? http::formType : "application/json";
    return {{"required", body.contains("required")}, {"content", {{type, {{"schema", body}}}}}};
}

Json describeRoute(const Route& route, Json& named)
{
    Json operation{{"operationId", route.id()},
                   {"tags", Json::array({route.group})},
                   {"summary", route.summary},
                   {"description", route.description},
                   {"parameters", describeParameters(route)}};
    if (route.permission)
        operation["x-roles"] = encode(route.roles());
    else
        operation["security"] = Json::array();
    if (route.takesBody() && !route.parameters.empty())
        operation["requestBody"] = describeBody(route);
    for (const RouteReply& reply : withUsualFailures(route))
        operation["responses"][std::to_string(reply.status)] = describeReply(route, reply, named);
    return operation;
}

} // namespace

Json openApiDocument()
{
    Json document{{"openapi", "3.1.0"},
                  {"info", {{"title", "Belay"}, {"version", wire::productVersion()}}},
                  {"security", Json::array({Json{{"token", Json::array()}}})}};
    const Json variables = {{"scheme", {{"default", "http"}, {"enum", Json::array({"http", "https"})}}},
                            {"host", {{"default", "127.0.0.1:8008"}}}};
    document["servers"] = Json::array(
        {Json{{"url", "/"}, {"description", "The server that gave this document."}},
         Json{{"url", "{scheme}://{host}"}, {"description", "For a saved copy."}, {"variables", variables}}});
    Json named = Json::object();
    for (const Route& route : routes())
        document["paths"][route.path.toStdString()][route.method.toLower().toStdString()] = describeRoute(route, named);
    document["components"] = {{"schemas", named},
                              {"securitySchemes", {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}}};
    return document;
}

} // namespace belay
