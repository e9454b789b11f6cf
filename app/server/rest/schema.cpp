#include "app/server/rest/schema.h"

namespace belay::schema {

Json ofType(const char* type)
{
    return {{"type", type}};
}

Json listOf(Json items)
{
    return {{"type", "array"}, {"items", std::move(items)}};
}

Json of(const std::vector<TowerRow>& /*rows*/)
{
    return listOf({{"$ref", "#/components/schemas/TowerRow"}});
}

Json orNull(Json schema)
{
    schema["type"] = Json::array({schema["type"], "null"});
    if (schema.contains("enum"))
        schema["enum"].push_back(nullptr);
    return schema;
}

Json withoutNull(Json schema)
{
    if (!schema["type"].is_array())
        return schema;
    schema["type"] = Json(schema["type"][0]);
    if (schema.contains("enum"))
        schema["enum"].erase(schema["enum"].size() - 1);
    return schema;
}

void addProperty(Json& object, const char* name, Json schema)
{
    object["properties"][name] = std::move(schema);
    object["required"].push_back(name);
}

} // namespace belay::schema
