#include "app/tools/catalog/client_tools.h"

#include "app/tools/catalog/tool_definitions.h"

namespace belay {

QList<ToolSpec> asOfferedToMcpClients(QList<ToolSpec> tools)
{
    using namespace arguments;
    for (ToolSpec& tool : tools) {
        if (tool.name == proposeActionTool)
            tool.description = ProposeActionTool::descriptionForClients;
        if (tool.name != callTowerTool)
            continue;
        tool.description =
            "Posts a milestone for Belay's operator, or asks them a question. With a question, the call "
            R"(waits for the answer; if it says "pending", make it again. An answer approves no change.)";
        Json& properties = tool.inputSchema["properties"];
        properties.erase("to");
        properties["why"] = choiceSchema({"milestone", "blocked"}, "blocked: you cannot go on without an answer.");
    }
    if (const auto place = std::ranges::find(std::as_const(tools), withdrawActionTool, &ToolSpec::name);
        place != tools.cend())
        tools.insert(place - tools.cbegin(), specOf<CommentActionTool>());
    return tools;
}

} // namespace belay
