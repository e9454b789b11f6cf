#include "app/server/rest/routes.h"

#include "app/server/heist/heist_routes.h"
#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {
namespace {

std::vector<Route> serverRoutes()
{
    constexpr auto group = "Server";
    return {
        {.method = "GET",
         .path = "/health",
         .group = group,
         .summary = "Check that the server can work",
         .replies = {{200, "It can. `active_connections` counts open WebSockets.", schemaOf<handlers::Health>()},
                     {503, "The engine cannot commit, and `status` is `unhealthy`.", schemaOf<handlers::Health>()}},
         .run = handlers::health},
        {.method = "GET",
         .path = "/metrics",
         .group = group,
         .summary = "Get the server's metrics",
         .permission = Permission::Read,
         .replies = {{200, "Prometheus's text format.", {}, "text/plain"}},
         .run = handlers::metrics},
        {.method = "GET",
         .path = "/docs",
         .group = group,
         .summary = "Read this description",
         .replies = {{200, "A web page."}},
         .run = handlers::docs},
        {.method = "GET",
         .path = "/openapi.json",
         .group = group,
         .summary = "Get this description as OpenAPI",
         .replies = {{200, "An OpenAPI 3.1 document.", schema::ofType("object")}},
         .run = handlers::openApi},
        about<GetWorkspace>({.method = "GET",
                             .path = "/",
                             .group = group,
                             .summary = "Open the link in a browser",
                             .replies = {{200, "A web page with the tower, and what waits for a decision."}},
                             .run = handlers::home}),
        about<GetWorkspace>({.method = "GET",
                             .path = "/workspace",
                             .group = group,
                             .summary = "Get the workspace at a glance",
                             .replies = {{200, "The workspace, and who you are.", schemaOf<WorkspaceInfo>()}},
                             .run = handlers::query<GetWorkspace>}),
        about<GetWorkspace>({.method = "GET",
                             .path = "/attach",
                             .group = group,
                             .summary = "Attach one of Belay's programs",
                             .description =
                                 "The WebSocket behind `--attach`. Its messages may change with any version, "
                                 "so other programs should use the other routes.",
                             .replies = {{101, "A WebSocket."}},
                             .run = handlers::attach}),
    };
}

std::vector<Route> sessionRoutes()
{
    constexpr auto group = "Sessions";
    return {
        about<StartSession>(
            {.method = "POST",
             .path = "/sessions",
             .group = group,
             .summary = "Start a session",
             .description = "The reply comes at once. The agent has finished, or needs a person, when "
                            "the session's `working` is false.",
             .parameters = {{"prompt", "Without one, one agent is idle until it gets a message, and a crew starts."},
                            {"agents", "None for the default agent. Several make a crew, which speaks in turn."},
                            {"rounds", "How often each of a crew speaks; 10 by default."},
                            {"drill", "Makes one of the crew a secret mole."},
                            {"budget", "What the session may spend, instead of the workspace's budget."},
                            {"model", "A `PROVIDER/MODEL` for this session only."},
                            {"llm", "`mock` forces the offline model; `live` never falls back to it."}},
             .replies = {{201, "The new session.", schemaOf<Session>()}},
             .run = handlers::command<StartSession, 201>}),
        about<ListSessions>({.method = "GET",
                             .path = "/sessions",
                             .group = group,
                             .summary = "List sessions",
                             .parameters = {afterParameter, limitParameter},
                             .replies = {{200, "A page, newest first.", schemaOf<Page<Session>>()}},
                             .run = handlers::query<ListSessions>}),
        about<GetSession>({.method = "GET",
                           .path = "/sessions/{id}",
                           .group = group,
                           .summary = "Get a session",
                           .replies = {{200, "The session.", schemaOf<Session>()}},
                           .run = handlers::query<GetSession>}),
        about<ListMessages>(
            {.method = "GET",
             .path = "/sessions/{id}/messages",
             .group = group,
             .summary = "Read a transcript",
             .description = "A long message's `text` is only its start, and `length` says how long it is.",
             .parameters = {orderParameter, afterParameter, limitParameter},
             .replies = {{200, "A page, oldest first by default.", schemaOf<Page<Message>>()}},
             .run = handlers::query<ListMessages>}),
        about<SendMessage>({.method = "POST",
                            .path = "/sessions/{id}/messages",
                            .group = group,
                            .summary = "Send a follow-up",
                            .description = "It restarts a finished session. In a busy one it waits for the next turn.",
                            .parameters = {{"text", "What to tell the agent.", true}},
                            .replies = {{200, "The session.", schemaOf<Session>()}},
                            .run = handlers::command<SendMessage>}),
        about<ReadMessage>({.method = "GET",
                            .path = "/messages/{seq}/text",
                            .group = group,
                            .summary = "Read all of a long message",
                            .parameters = {afterParameter},
                            .replies = {{200, "A page of its text.", schemaOf<TextPage>()}},
                            .run = handlers::query<ReadMessage>}),
    };
}

std::vector<Route> proposalRoutes()
{
    constexpr auto group = "Actions";
    Json page = schemaOf<Page<Action>>();
    page["properties"]["actions"] = schema::listOf(actionSchema());
    return {
        about<ProposeAction>({.method = "POST",
                              .path = "/actions",
                              .group = group,
                              .summary = "Propose an action",
                              .description = "Previews the change. Nothing is written until an operator approves it.",
                              .parameters = {{"action", "A declared action's name, or `edit_rows`.", true},
                                             {"params", "The action's parameters."},
                                             {"reason", "Shown to the operator."},
                                             {"title", "What to call it. By default Belay computes one."}},
                              .replies = {{201, "The proposal, with every row that it would change.", actionSchema()},
                                          {422, "There is no such action, or its parameters or checks fail."}},
                              .run = handlers::actionCommand<ProposeAction, 201>}),
        about<ListActions>(
            {.method = "GET",
             .path = "/actions",
             .group = group,
             .summary = "List actions",
             .description = "An agent or a member sees only its own, without hidden columns.",
             .parameters = {{"status", "One, or several with commas between them."},
                            {"mine", "Only those that you can approve now. A page can be empty and have a `next`."},
                            orderParameter,
                            afterParameter,
                            limitParameter},
             .replies = {{200, "A page, newest first by default.", page}},
             .run = handlers::listActions}),
        about<GetAction>({.method = "GET",
                          .path = "/actions/{id}",
                          .group = group,
                          .summary = "Get an action",
                          .replies = {{200, "The action, with all of its changes.", actionSchema()}},
                          .run = handlers::getAction}),
        about<ListChanges>({.method = "GET",
                            .path = "/actions/{id}/changes",
                            .group = group,
                            .summary = "List an action's changes",
                            .parameters = {{"set", "By default `written` once it is executed, and `previewed` before."},
                                           {"unusual", "Only the rows that fit no pattern."},
                                           {"narrow", "An update has only its key and the columns that change."},
                                           afterParameter,
                                           limitParameter},
                            .replies = {{200, "A page of rows.", schemaOf<Page<RowChange>>()}},
                            .run = handlers::listChanges}),
    };
}

std::vector<Route> decisionRoutes()
{
    constexpr auto group = "Actions";
    const RouteReply decided{409, "It was already decided."};
    return {
        about<ApproveAction>(
            {.method = "POST",
             .path = "/actions/{id}/approve",
             .group = group,
             .summary = "Approve and execute",
             .description = "It runs once, and only if it still does what its preview showed. Where its rules need "
                            "somebody else, the answer is 403.",
             .parameters = {{"allow", "Also allow its tool for this session, or as an admin always."},
                            {"ignore",
                             "Others' changes to its `changed_by_others` do not make it stale, or "
                             "with `always`, from an admin, any card of its source."},
                            {"digest", "That of the card which you saw. No other is approved."},
                            {"break_glass", "An admin's reason to run it without the approvals that it `needs`."},
                            {"note", "For the card and the audit. The agent is told."}},
             .replies = {{200, "It was executed.", actionSchema()},
                         {202, "It needs more approvals, is held, or still runs after 10 seconds.", actionSchema()},
                         {409, "It was already decided, or it ended otherwise, as `action` shows."}},
             .run = handlers::approve}),
        about<RejectAction>(
            {.method = "POST",
             .path = "/actions/{id}/reject",
             .group = group,
             .summary = "Reject",
             .description = "Also calls off an approved action that is held.",
             .parameters = {{"reason", "The agent is told this."}, {"digest", "That of the card which you saw."}},
             .replies = {{200, "The rejected action.", actionSchema()}, decided},
             .run = handlers::actionCommand<RejectAction>}),
        about<EditAction>(
            {.method = "POST",
             .path = "/actions/{id}/edit",
             .group = group,
             .summary = "Replace a proposal with an edited one",
             .parameters = {{"params", "Parameters left out keep their values."},
                            {"exclude", "Instead of `params`: rows to leave out, each with its `table` and `key`."}},
             .replies = {{201, "The new proposal.", actionSchema()}, decided, {422, "Its parameters or checks fail."}},
             .run = handlers::actionCommand<EditAction, 201>}),
        about<UndoAction>(
            {.method = "POST",
             .path = "/actions/{id}/undo",
             .group = group,
             .summary = "Propose to undo an executed action",
             .description = "Previews the inverse of what it wrote. Nothing is written until that is approved.",
             .parameters = {{"reason", "Shown to whoever decides."}},
             .replies = {{201, "The new proposal.", actionSchema()},
                         {409, "It cannot be undone, as when later work would be lost. The message names the row."}},
             .run = handlers::actionCommand<UndoAction, 201>}),
        about<ResolveAction>({.method = "POST",
                              .path = "/actions/{id}/resolve",
                              .group = group,
                              .summary = "Record what became of an unknown action",
                              .parameters = {{"outcome", "`executed` or `failed`.", true}, {"note", "How you know."}},
                              .replies = {{200, "The action.", actionSchema()}, {409, "Its status is not `unknown`."}},
                              .run = handlers::actionCommand<ResolveAction>}),
    };
}

std::vector<Route> auditRoutes()
{
    constexpr auto group = "Audit";
    return {
        about<ListEvents>({.method = "GET",
                           .path = "/audit",
                           .group = group,
                           .summary = "List events",
                           .parameters = withAuditFilter({{"action", "Only this action's."},
                                                          {"session", "Only this session's."},
                                                          {"text", "Part of the type, actor, summary or an id."},
                                                          {"severity", "This severity and those above it."},
                                                          orderParameter,
                                                          afterParameter,
                                                          limitParameter}),
                           .replies = {{200, "A page, oldest first by default.", schemaOf<Page<Event>>()}},
                           .run = handlers::query<ListEvents>}),
        about<VerifyAudit>({.method = "GET",
                            .path = "/audit/verify",
                            .group = group,
                            .summary = "Verify the hash chain",
                            .parameters = {{"head", "A head noted earlier, which must still be in the chain."}},
                            .replies = {{200, "The verdict is in `ok`.", schemaOf<AuditReport>()}},
                            .run = handlers::query<VerifyAudit>}),
        feedRoute(),
    };
}

std::vector<Route> towerRoutes()
{
    Json tower = schemaOf<Tower>();
    tower["properties"]["work"] = schema::listOf(schemaOf<TowerRow>());
    return {about<GetTower>({.method = "GET",
                             .path = "/tower",
                             .group = "Tower",
                             .summary = "See who is working and who needs a person",
                             .description = "It waits at most 3 seconds for other towers and Herdr.",
                             .parameters = {{"local", "Only this workspace: `others` stays empty."}},
                             .replies = {{200, "The whole tree.", tower}},
                             .run = handlers::query<GetTower>})};
}

std::vector<Route> tokenRoutes()
{
    constexpr auto group = "Tokens";
    return {
        about<AddToken>({.method = "POST",
                         .path = "/tokens",
                         .group = group,
                         .summary = "Add a token",
                         .parameters = {{"name", "The audit shows this name.", true},
                                        {"role", "What it may do. Required, but for the next."},
                                        {"automation", "The one automation that it may run, with the role hook."},
                                        {"person", "Whose it is; by default its name. A person's tokens count as one."},
                                        {"groups", "For rules to name."},
                                        {"days", "It expires after so many."},
                                        {"expires_at", "Or at this time."}},
                         .replies = {{201, "The secret is in `token`, and is never shown again.", schemaOf<NewToken>()},
                                     {409, "The name is taken."}},
                         .run = handlers::addToken}),
        about<ListTokens>({.method = "GET",
                           .path = "/tokens",
                           .group = group,
                           .summary = "List tokens",
                           .replies = {{200, "All of them.", schemaOf<Page<AccessToken>>()}},
                           .run = handlers::query<ListTokens>}),
        about<RevokeToken>({.method = "DELETE",
                            .path = "/tokens/{name}",
                            .group = group,
                            .summary = "Revoke a token",
                            .description = "Its open WebSockets are closed.",
                            .replies = {{200, "The token that was revoked.", schemaOf<AccessToken>()}},
                            .run = handlers::command<RevokeToken>}),
    };
}

} // namespace

Json actionSchema()
{
    Json action = schemaOf<Action>();
    action["title"] = "Action";
    schema::addProperty(action, "changes", schemaOf<RowChanges>());
    action["properties"]["changes_next"] = {
        {"type", "integer"},
        {"description", "Only in a list, when there are more changes: pass it as `after` to `/actions/{id}/changes`."}};
    return action;
}

const std::vector<Route>& routes()
{
    static const std::vector<Route> table = [] {
        std::vector<Route> all;
        for (const auto part :
             {sessionRoutes,   controlRoutes,    gameRoutes,     proposalRoutes, decisionRoutes, reviewRoutes,
              importRoutes,    discussionRoutes, ontologyRoutes, ruleRoutes,     mcpRoutes,      agentRoutes,
              dashboardRoutes, automationRoutes, towerRoutes,    auditRoutes,    archiveRoutes,  tokenRoutes,
              slackRoutes,     signInRoutes,     inboxRoutes,    serverRoutes,   heistRoutes})
            std::ranges::move(part(), std::back_inserter(all));
        for (Route& route : all)
            route.segments = route.path.split('/', Qt::SkipEmptyParts);
        return all;
    }();
    return table;
}

} // namespace belay
