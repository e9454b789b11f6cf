#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {
namespace {

Route mcpRoute(const char* method, const char* summary, const char* description, std::vector<RouteReply> replies)
{
    return {.method = method,
            .path = "/mcp",
            .group = "MCP",
            .summary = summary,
            .description = description,
            .permission = Permission::Propose,
            .replies = std::move(replies),
            .run = [](RestCall& call) { call.subscribers.mcp().serve(call.exchange, call.caller, call.body); },
            .readsOwnInput = true};
}

std::vector<RouteParameter> withRuleKeys(std::vector<RouteParameter> parameters)
{
    parameters.insert(
        parameters.begin(),
        {{"tool", "A tool's or an action's name, in which `*` stands for any text.", true},
         {"decision", "Of several rules that match, the strictest decides.", true},
         {"name", "For the audit."},
         {"agent", "An agent's name, a guest's kind or a token's name."},
         {"who", "The person or group that asked."},
         {"arguments", "Values, patterns or ranges, by the arguments' names."},
         {"effect", "What a change may do at most to be allowed, or must do at least for any other rule."},
         {"approvals", "How many people must approve, besides whoever asked or edited."},
         {"from", "The person or group that must approve."},
         {"via", "The only roads by which its cards can be approved."},
         {"max_per_hour", "The calls that it allows in an hour. For rows, 20 by default."},
         {"expires_at", "When it ends."},
         {"session_id", "It holds only in this session."}});
    return parameters;
}

} // namespace

std::vector<Route> ruleRoutes()
{
    constexpr auto group = "Rules";
    return {
        about<ListRules>({.method = "GET",
                          .path = "/rules",
                          .group = group,
                          .summary = "List the standing rules",
                          .replies = {{200, "Those of `belay.json`, then the others.", schemaOf<Page<Rule>>()}},
                          .run = handlers::query<ListRules>}),
        about<AddRule>({.method = "POST",
                        .path = "/rules",
                        .group = group,
                        .summary = "Make a rule",
                        .description = "One without `session_id` takes an admin.",
                        .parameters = withRuleKeys({}),
                        .replies = {{201, "The rule.", schemaOf<Rule>()},
                                    {409, "The name is taken."},
                                    {422, "It names a tool, an argument or a matcher that cannot exist."}},
                        .run = handlers::command<AddRule, 201>}),
        about<TryRule>(
            {.method = "POST",
             .path = "/rules/try",
             .group = group,
             .summary = "Try a rule against past cards",
             .description = "It makes no rule. A page looks at 100 cards, so it can be empty and still have a `next`.",
             .parameters = withRuleKeys({{"days", "How far back to look; 30 by default."}, afterParameter}),
             .replies = {{200, "The cards that it would have matched, newest first.", schemaOf<RuleTrials>()}},
             .run = handlers::query<TryRule>}),
        about<RevokeRule>({.method = "DELETE",
                           .path = "/rules/{name}",
                           .group = group,
                           .summary = "Revoke a rule",
                           .description = "One that outlasts a session takes an admin.",
                           .replies = {{200, "The rule that was.", schemaOf<Rule>()}, {409, "It is in `belay.json`."}},
                           .run = handlers::command<RevokeRule>}),
    };
}

std::vector<Route> mcpRoutes()
{
    const RouteReply noSession{405, "The request names no session."};
    return {mcpRoute("POST", "Send an MCP message",
                     "Streamable HTTP, in revision 2026-07-28 and the handshake revisions. Whatever the token's role, "
                     "the client has that of an agent.",
                     {{200, "JSON-RPC, alone or in a stream of events.", schema::ofType("object")},
                      {202, "It needs no answer."}}),
            mcpRoute("GET", "Listen for changes to the tools", "For the handshake revisions.",
                     {{200, "A stream of events."}, noSession}),
            mcpRoute("DELETE", "End an MCP session", "Its calls that wait for a person are cancelled.",
                     {{200, "It has ended."}, noSession})};
}

} // namespace belay
