#include "app/server/rest/session_command.h"

namespace belay {
namespace {

template<class C>
Route halting(const char* path, const char* summary, const char* description)
{
    return sessionCommand<C>(path, summary, description, {{"agent", "Only this agent, with its subagents."}},
                             "Its status does not allow this.");
}

template<Control control>
Route forEverySession(const char* path, const char* summary)
{
    const auto run = [](RestCall& call) {
        call.connection->submit(call.commandId, ControlAll{control}, call.replying(200));
    };
    return about<ControlAll>({.method = "POST",
                              .path = path,
                              .group = controlGroup,
                              .summary = summary,
                              .replies = {{200, "The ids of those that it changed.", schemaOf<Controlled>()}},
                              .run = run});
}

void listCommands(RestCall& call)
{
    call.arguments["commands_only"] = true;
    handlers::query<ListMessages>(call);
}

void setBudget(RestCall& call)
{
    call.arguments = {{"id", call.arguments["id"]}, {"budget", call.arguments}};
    handlers::command<SetBudget>(call);
}

Route budgetRoute()
{
    Route route = about<SetBudget>(
        {.method = "PUT",
         .path = "/sessions/{id}/budget",
         .group = controlGroup,
         .summary = "Replace a session's budget",
         .description =
             "A key that is left out has no limit. A session that its budget paused goes on if there is room.",
         .parameters = {{"tokens", "Input and output together."},
                        {"cost", "In the currency of `prices`."},
                        {"model_calls", "By all of its agents."},
                        {"rows", "The most rows that its actions may change."}},
         .replies = {{200, "The session.", schemaOf<Session>()}},
         .run = setBudget});
    route.argumentSchema["properties"].update(schemaOf<Budget>()["properties"]);
    return route;
}

} // namespace

std::vector<Route> controlRoutes()
{
    return {
        halting<PauseSession>("/sessions/{id}/pause", "Pause a session",
                              "Steps under way finish, and no other starts."),
        halting<ResumeSession>("/sessions/{id}/resume", "Resume a session", "It may be paused or failed."),
        halting<StopSession>("/sessions/{id}/stop", "Stop a session",
                             "Aborts the models' replies, and withdraws the proposals."),
        // Not under /sessions, where an empty id in a script would mean all of them.
        forEverySession<Control::Pause>("/workspace/pause", "Pause every running session"),
        forEverySession<Control::Resume>("/workspace/resume", "Resume every paused session"),
        forEverySession<Control::Stop>("/workspace/stop", "Stop every running or paused session"),
        about<SteerAgent>({.method = "POST",
                           .path = "/sessions/{id}/steer",
                           .group = controlGroup,
                           .summary = "Send a command to one agent",
                           .description = "Its next model call carries the command as an override.",
                           .parameters = {{"agent", "The `name` of one of the session's `members`.", true},
                                          {"command", "What it must do.", true}},
                           .replies = {{200, "The command. Its `turn` is 0 while it is queued.", schemaOf<Message>()},
                                       {409, "The agent has ended."}},
                           .run = handlers::command<SteerAgent>}),
        about<ListMessages>({.method = "GET",
                             .path = "/sessions/{id}/commands",
                             .group = controlGroup,
                             .summary = "List a session's commands",
                             .description = "Each has the `turn` that delivered it, or 0 while it is queued.",
                             .parameters = {orderParameter, afterParameter, limitParameter},
                             .replies = {{200, "A page, oldest first by default.", schemaOf<Page<Message>>()}},
                             .run = listCommands}),
        budgetRoute(),
        sessionCommand<AnswerQuestion>("/sessions/{id}/answer", "Answer an agent's question", "",
                                       {{"question", "The `number` of one of the session's `questions`.", true},
                                        {"text", "One of its options, or anything else.", true}},
                                       "That question is not open."),
    };
}

} // namespace belay
