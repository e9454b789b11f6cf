#include "app/server/rest/agent_json.h"
#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"
#include "models/client/comparison.h"

#include <QStringDecoder>

namespace belay {
namespace {

constexpr auto agentsGroup = "Agents";

Json agentSchema()
{
    Json agent = schemaOf<AgentInfo>();
    agent["title"] = "Agent";
    agent["properties"].update(agentFileProperties());
    schema::addProperty(agent, "granted_tools", schemaOf<QStringList>());
    return agent;
}

void replyWithAgent(RestCall& call, const Result<AgentInfo>& agent)
{
    return agent ? call.reply(200, agentAsJson(*agent)) : call.fail(agent.error());
}

void listAgents(RestCall& call)
{
    call.connection->query(ListAgents{}, &call, [&call](const Result<Page<AgentInfo>>& page) {
        return page ? call.reply(200, agentsAsJson(page->items)) : call.fail(page.error());
    });
}

void getAgent(RestCall& call)
{
    if (const std::optional query = call.read<GetAgent>())
        call.connection->query(*query, &call, [&call](const Result<AgentInfo>& agent) { replyWithAgent(call, agent); });
}

void putAgent(RestCall& call)
{
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const SaveAgent save{stringIn(call.arguments["agent"]), decoder(call.body)};
    if (decoder.hasError() || save.text.trimmed().isEmpty())
        return call.fail({ErrorCode::Invalid, "The body must be the agent's file: a JSON object, in UTF-8."});
    call.submit(save, [&call](const Json& agent) { replyWithAgent(call, decode<AgentInfo>(agent)); });
}

void compare(RestCall& call)
{
    if (const std::optional request = call.read<CompareModels>()) {
        compareModels(*call.connection, call.commandId, *request, &call, [&call](const Result<ComparedRuns>& runs) {
            return runs ? call.reply(200, encode(*runs)) : call.fail(runs.error());
        });
    }
}

Route savingRoute()
{
    Route route = about<SaveAgent>(
        {.method = "PUT",
         .path = "/agents/{agent}",
         .group = agentsGroup,
         .summary = "Create or replace an agent",
         .description = "The body is the agent's file. It is saved as it is sent, comments included.",
         .parameters = {{"name", "If given, the name in the path."},
                        {"persona", "A description, a built-in persona's name, or an object."},
                        {"system_message", "Added to Belay's own instructions."},
                        {"fast_llm_model", "A `PROVIDER/MODEL`."},
                        {"complex_llm_model", "Used if the persona prefers it."},
                        {"tools", "Tools by name."},
                        {"add_base_tools", "Unless it is false, the agent has every built-in tool."},
                        {"handler_path_or_dict", "A rate limit and fallback models, or a file that holds them."}},
         .replies = {{200, "The agent.", agentSchema()}, {400, "The file has a mistake, and nothing was saved."}},
         .run = putAgent,
         .readsOwnInput = true});
    route.argumentSchema["properties"].update(agentFileProperties());
    return route;
}

} // namespace

std::vector<Route> agentRoutes()
{
    Json page = schemaOf<Page<AgentInfo>>();
    page["properties"]["agents"] = schema::listOf(agentSchema());
    return {
        about<ListAgents>({.method = "GET",
                           .path = "/agents",
                           .group = agentsGroup,
                           .summary = "List agents",
                           .replies = {{200, "All of them.", page}},
                           .run = listAgents}),
        about<GetAgent>({.method = "GET",
                         .path = "/agents/{agent}",
                         .group = agentsGroup,
                         .summary = "Get an agent",
                         .description = "Any valid name has one, if only of the `kind` `default`. The keys of its file "
                                        "read as they were typed, and `text` is the whole file.",
                         .replies = {{200, "The agent, with the `model` that applies.", agentSchema()}},
                         .run = getAgent}),
        savingRoute(),
        about<DeleteAgent>(
            {.method = "DELETE",
             .path = "/agents/{agent}",
             .group = agentsGroup,
             .summary = "Delete an agent",
             .description = "Stops it wherever it runs, then erases its file and memory. The audit stays.",
             .replies = {{200, "It is gone.", schemaOf<Done>()}},
             .run = handlers::command<DeleteAgent>}),
        about<ListMemories>({.method = "GET",
                             .path = "/agents/{agent}/memory",
                             .group = agentsGroup,
                             .summary = "Read an agent's memory",
                             .parameters = {afterParameter, limitParameter},
                             .replies = {{200, "A page, newest first.", schemaOf<Page<Memory>>()}},
                             .run = handlers::query<ListMemories>}),
        about<ClearMemory>({.method = "DELETE",
                            .path = "/agents/{agent}/memory",
                            .group = agentsGroup,
                            .summary = "Clear an agent's memory",
                            .parameters = {{"number", "Only this note."}},
                            .replies = {{200, "It is erased.", schemaOf<Done>()}},
                            .run = handlers::command<ClearMemory>}),
        about<ListToolServers>(
            {.method = "GET",
             .path = "/tool-servers",
             .group = agentsGroup,
             .summary = "List tool servers",
             .description = "Starts those that nothing has needed yet, which then read `starting`. `stderr` is empty "
                            "for a viewer.",
             .replies = {{200, "Each one's state, tools and recent stderr.", schemaOf<Page<ToolServerInfo>>()}},
             .run = handlers::query<ListToolServers>}),
        about<CompareModels>(
            {.method = "POST",
             .path = "/compare",
             .group = agentsGroup,
             .summary = "Run one prompt on two models",
             .description = "Starts a session for each, and answers when both have ended or need a person.",
             .parameters = {{"prompt", "What to ask.", true},
                            {"models", "Two of `PROVIDER/MODEL`.", true},
                            {"agent", "By default `ops`."}},
             .replies = {{200, "Each run's answer, time and cost.", schemaOf<ComparedRuns>()}},
             .run = compare}),
    };
}

} // namespace belay
