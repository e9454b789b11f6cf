#include "app/server/rest/handlers.h"
#include "app/server/rest/route_groups.h"

namespace belay {

std::vector<Route> discussionRoutes()
{
    constexpr auto group = "Actions";
    return {
        about<CommentOnAction>(
            {.method = "POST",
             .path = "/actions/{id}/comments",
             .group = group,
             .summary = "Comment on an action, or ask its agent about it",
             .description = "A remark is for the team. The answer to a question appears later among the `comments` of "
                            "the action, or of the one that replaces it. What the agent role posts is such an answer.",
             .parameters = {{"text", "At most 4,000 characters.", true},
                            {"ask", "Pass it to the agent while the card waits."}},
             .replies = {{201, "The action, with the comment.", schemaOf<Action>()},
                         {409, "It was replaced, or has no agent that waits for a decision."}},
             .run = handlers::command<CommentOnAction, 201>}),
        about<TraceAction>({.method = "GET",
                            .path = "/actions/{id}/trace",
                            .group = group,
                            .summary = "List what the agent had read before an action, and the notes that it kept",
                            .parameters = {{"text", "Only what holds this, with the excerpt taken around it."}},
                            .replies = {{200, "Empty once its session is deleted.", schemaOf<Trace>()}},
                            .run = handlers::query<TraceAction>}),
        about<SearchActions>({.method = "GET",
                              .path = "/search/actions",
                              .group = group,
                              .summary = "Search actions",
                              .description = "A page searches only so far, so it may be empty and still have a `next`.",
                              .parameters = {{"text", "Words, or phrases in double quotes. All must occur.", true},
                                             {"status", "One, or several with commas between them."},
                                             afterParameter,
                                             limitParameter},
                              .replies = {{200, "A page, newest first, without rows.", schemaOf<Page<Action>>()}},
                              .run = handlers::query<SearchActions>}),
    };
}

} // namespace belay
