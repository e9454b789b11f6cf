#include "app/server/rest/agent_json.h"

#include "app/config/config_syntax.h"
#include "app/server/rest/schema.h"

namespace belay {
namespace {

/// Null if the file cannot be parsed, which the agent's `problem` explains.
Json fileOf(const AgentInfo& agent)
{
    try {
        return parseConfigText(agent.text.toUtf8()).value;
    } catch (const JsonFault&) {
        return {};
    }
}

} // namespace

Json agentAsJson(const AgentInfo& agent)
{
    Json shown = encode(agent);
    shown["granted_tools"] = encode(agent.tools);
    const Json file = fileOf(agent);
    const Json keys = agentFileProperties();
    for (const auto& key : keys.items()) {
        Json& value = shown[key.key()];
        if (const Json& typed = member(file, key.key().c_str()); !typed.is_null() && key.key() != "name")
            value = typed;
    }
    return shown;
}

Json agentsAsJson(const std::vector<AgentInfo>& agents)
{
    Json listed = Json::array();
    std::transform(agents.begin(), agents.end(), std::back_inserter(listed), agentAsJson);
    return {{"agents", listed}, {"next", nullptr}};
}

Json agentFileProperties()
{
    const Json text = schema::ofType("string");
    const Json textOrObject{{"type", Json::array({"string", "object", "null"})}};
    return {{"name", text},
            {"persona", textOrObject},
            {"system_message", text},
            {"fast_llm_model", schema::orNull(text)},
            {"complex_llm_model", schema::orNull(text)},
            {"tools", schema::listOf(text)},
            {"add_base_tools", schema::orNull(schema::ofType("boolean"))},
            {"handler_path_or_dict", textOrObject}};
}

} // namespace belay
